package dev.firn.client.testing;

import dev.firn.granter.Granter;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.Store;
import dev.firn.granter.testing.MemorySources;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.SidecarPorts;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.sidecar.Sidecar;
import dev.firn.sidecar.SidecarOptions;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the real sidecar and granter in this process, over a store in memory. */
public final class EmbeddedSidecar implements AutoCloseable {
    private static final String NAMESPACE = "shop";
    private static final String SCRAMBLE_KEY_NAME = "key";
    private static final String SCRAMBLE_SECRET = "a key of enough length";

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final AtomicInteger requests = new AtomicInteger();
    private final SidecarOptions options;
    private final Sidecar sidecar;

    /**
     * Starts the sidecar.
     *
     * @param names the value of the pod's annotation, with no wildcard
     * @param storeDelay how long each read and each write of the store takes
     */
    public EmbeddedSidecar(Path dir, String names, Map<String, Settings> resources, Duration storeDelay)
            throws IOException {
        MemoryStore memory = new MemoryStore();
        resources.forEach((name, settings) -> memory.declare(new ResourceKey(NAMESPACE, name), settings));
        Store store = delayed(memory, storeDelay);
        LedgerManager ledgers = new LedgerManager(
                store,
                memory,
                memory,
                System::currentTimeMillis,
                HeartbeatPolicy.LOCAL,
                new RewindDetector(Map.of()),
                (resource, before, after) -> {});
        MemorySources sources = new MemorySources();
        sources.secretsByKey.put(SCRAMBLE_KEY_NAME, SCRAMBLE_SECRET);
        Granter granter = new Granter(
                store, ledgers, sources.sources(), System::currentTimeMillis, Clock.SYSTEM, new Random(), executor);
        options = new SidecarOptions(
                Bindings.parse(names, NAMESPACE),
                dir,
                Files.createTempDirectory(dir, "checkpoint"),
                Optional.of("127.0.0.1"),
                "127.0.0.1",
                new SidecarPorts(Machine.freePorts()),
                Optional.empty());
        sidecar = Sidecar.start(options, request -> {
            // The cast is safe, since a sidecar looks names up only under a wildcard.
            Request.OfHolder ofHolder = (Request.OfHolder) request;
            requests.addAndGet(resources.containsKey(ofHolder.resource().name()) ? 1 : 0);
            return granter.handle(new Holder.Pod(NAMESPACE, "app", "uid"), ofHolder);
        });
    }

    /** Returns the settings of a pool that counts from 1, with the highest {@code maxRate} allowed. */
    public static PoolSettings pool(long stepMin, long stepMax, int randomGaps) {
        return new PoolSettings(
                OptionalLong.of(1),
                Long.MAX_VALUE,
                1_000_000_000,
                stepMin,
                stepMax,
                PoolSettings.DEFAULT.bufferDurationMs(),
                randomGaps,
                Optional.empty(),
                CommonSettings.DEFAULT);
    }

    /** Returns an encoding that scrambles to numbers from 1, with a key that this fixture's granter has. */
    public static EncodingSettings scrambling() {
        return new EncodingSettings(
                Format.Decimal,
                "",
                Optional.of(new EncodingSettings.Scramble(
                        "firn", SCRAMBLE_KEY_NAME, ScrambleKey.fingerprint(SCRAMBLE_SECRET), 1)));
    }

    public Path socket() {
        return options.socket();
    }

    public String url() {
        return "http://127.0.0.1:" + options.ports().http();
    }

    /** Returns how often the sidecar has asked for a grant of a resource that exists. */
    public int requests() {
        return requests.get();
    }

    @Override
    public void close() {
        sidecar.close();
        executor.shutdown();
    }

    private static Store delayed(Store store, Duration delay) {
        InvocationHandler slowly = (self, method, arguments) -> {
            Thread.sleep(delay.toMillis());
            try {
                return method.invoke(store, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getTargetException();
            }
        };
        return (Store) Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, slowly);
    }
}
