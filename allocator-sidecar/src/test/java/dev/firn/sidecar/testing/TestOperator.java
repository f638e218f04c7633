package dev.firn.sidecar.testing;

import dev.firn.granter.Granter;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.NameClaim;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.WorkerLease;
import dev.firn.granter.testing.MemorySources;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** The real granting code over a store in memory, on this machine's true clock. */
public final class TestOperator implements GrantTransport, AutoCloseable {
    public static final ResourceKey ORDERS = new ResourceKey("shop", "orders");
    public static final ResourceKey TICKETS = new ResourceKey("shop", "tickets");

    private static final Holder.Pod POD = new Holder.Pod("shop", "app", "pod-uid");

    public final MemorySources sources = new MemorySources();

    private final Map<String, ResourceKey> names = new ConcurrentHashMap<>();
    private final MemoryStore store = new MemoryStore();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    private final LedgerManager ledgers;
    private final Granter granter;
    private volatile long writeDelayMs;

    /** Begins with a default generator and a pool that has credit to spare. */
    public TestOperator() {
        Store slow = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, args) -> {
                    if (method.getName().startsWith("update")) {
                        Thread.sleep(writeDelayMs);
                    }
                    try {
                        return method.invoke(store, args);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
        this.ledgers = new LedgerManager(
                slow,
                store,
                store,
                System::currentTimeMillis,
                HeartbeatPolicy.LOCAL,
                new RewindDetector(Map.of()),
                (resource, before, after) -> {});
        this.granter = new Granter(
                slow, ledgers, sources.sources(), System::currentTimeMillis, Clock.SYSTEM, new Random(), executor);
        declare(ORDERS, GeneratorSettings.DEFAULT);
        declare(TICKETS, pool(Long.MAX_VALUE, 1_000, 100_000_000));
    }

    public static GeneratorSettings generator(ClockSettings clock) {
        GeneratorSettings defaults = GeneratorSettings.DEFAULT;
        return new GeneratorSettings(
                defaults.layout(), defaults.workers(), 0, defaults.leaseDurationMs(), clock, defaults.common());
    }

    /** Counts from 1. */
    public static PoolSettings pool(long max, long stepMin, long stepMax) {
        return pool(max, stepMin, stepMax, 0);
    }

    public static PoolSettings poolWithGaps() {
        return pool(Long.MAX_VALUE, 10_000_000, 10_000_000, 3);
    }

    private static PoolSettings pool(long max, long stepMin, long stepMax, int randomGaps) {
        return new PoolSettings(
                OptionalLong.of(1),
                max,
                1_000_000,
                stepMin,
                stepMax,
                600_000,
                randomGaps,
                Optional.empty(),
                CommonSettings.DEFAULT);
    }

    public void declare(ResourceKey resource, Settings settings) {
        store.declare(resource, settings);
        Stream.concat(Stream.of(resource.name()), settings.common().aliases().stream())
                .forEach(name -> names.put(name, resource));
    }

    /** As the reconciler does after an edit. */
    public void sync(ResourceKey resource) {
        ledgers.sync(resource);
    }

    public void delayWrites(long delayMs) {
        writeDelayMs = delayMs;
    }

    public List<Request> requests() {
        return requests;
    }

    /** The workerIds whose Leases have a holder. */
    public List<Integer> heldWorkers(ResourceKey resource) {
        return store.leases(resource).stream()
                .filter(lease -> WorkerLease.liveHolder(lease, System.currentTimeMillis())
                        .isPresent())
                .map(lease -> lease.value().workerId())
                .toList();
    }

    @Override
    public CompletableFuture<Reply> send(Request request) {
        requests.add(request);
        if (request instanceof Request.Lookup lookup) {
            List<NameClaim> claims = Stream.ofNullable(names.get(lookup.name()))
                    .map(it -> new NameClaim(it, 0, true))
                    .toList();
            return CompletableFuture.completedFuture(NameClaim.resolve(
                    POD.namespace(),
                    lookup.name(),
                    claims,
                    resource ->
                            store.ledger(resource).map(it -> it.value().floor()).orElse(0L)));
        }
        return granter.handle(POD, (Request.OfHolder) request);
    }

    @Override
    public void close() {
        executor.shutdown();
    }
}
