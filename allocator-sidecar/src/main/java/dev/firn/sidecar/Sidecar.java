package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.allocator.UuidGenerator;
import dev.firn.issuer.clock.ClockHealthSource;
import dev.firn.issuer.clock.ClockMonitor;
import dev.firn.issuer.clock.KernelHealthSource;
import dev.firn.issuer.clock.RollbackDetector;
import dev.firn.issuer.file.BootId;
import dev.firn.issuer.file.CheckpointFolder;
import dev.firn.issuer.file.FileNameCache;
import dev.firn.issuer.metrics.HolderMetrics;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.SidecarPorts;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.clock.RelayHealthSource;
import dev.firn.sidecar.http.BatchWriter;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.http.IdApi;
import dev.firn.sidecar.http.Metrics;
import dev.firn.sidecar.http.StatusApi;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.Server;
import dev.firn.sidecar.redis.RedisServer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** A running sidecar. Its methods block, and may be called from any thread but its own. */
public final class Sidecar implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Sidecar.class.getName());
    private static final long SHORTAGE_CHECK_PERIOD_NS = 10_000_000;

    private static final long UPKEEP_PERIOD_MS = 1_000;

    private final RollbackDetector rollbacks = new RollbackDetector(Clock.SYSTEM);
    private final SidecarOptions options;
    private final CheckpointFolder checkpoints;
    private final EventLoop loop;

    private final Listeners listeners;
    private final ClockMonitor clockMonitor;
    private final AllocatorRegistry registry;
    private final QueueContext queueContext;
    private boolean closed;

    private Sidecar(SidecarOptions options, CheckpointFolder checkpoints, EventLoop loop, GrantTransport transport) {
        this.options = options;
        this.checkpoints = checkpoints;
        this.loop = loop;

        this.listeners = new Listeners(loop);
        Vertx vertx = loop.vertx();
        ClockHealthSource source = options.chronyRelay()
                .<ClockHealthSource>map(relay -> new RelayHealthSource(vertx, relay, Clock.SYSTEM))
                .orElseGet(KernelHealthSource::new);
        this.clockMonitor = new ClockMonitor(loop, source);
        IssuerEnvironment node = new IssuerEnvironment(
                BootId.read(), Clock.SYSTEM, new SplittableRandom(), new SecureRandom(), clockMonitor::health);
        this.queueContext = new QueueContext(transport, loop, node.clock());
        this.registry = orFailToStart(() -> new AllocatorRegistry(
                options.bindings(),
                resource -> checkpoints.newAllocator(resource, node),
                new FileNameCache(options.checkpointDir()),
                queueContext));
    }

    /**
     * Starts a sidecar, and returns once it is listening, which may be before it has IDs.
     *
     * @throws StartException after undoing all that it began
     */
    public static Sidecar start(SidecarOptions options, GrantTransport transport) {
        return startWith(options, vertx -> transport);
    }

    /** Starts with a transport that runs on the sidecar's own event loop. */
    static Sidecar startWith(SidecarOptions options, Function<Vertx, GrantTransport> transport) {
        // The lock comes first, since only its owner may replace the socket.
        CheckpointFolder checkpoints = orFailToStart(() -> CheckpointFolder.lock(options.checkpointDir()));
        EventLoop loop = new EventLoop();
        try {
            Sidecar sidecar = new Sidecar(options, checkpoints, loop, transport.apply(loop.vertx()));
            sidecar.openOrCloseListeners();
            return sidecar;
        } catch (RuntimeException failure) {
            try (checkpoints) {
                loop.close();
            }
            throw failure;
        }
    }

    /** Waits until every name has IDs. If the time runs out first, it returns the reason why one has none. */
    public Optional<Refusal> awaitIds(Duration timeout) {
        long startNs = System.nanoTime();
        while (true) {
            Optional<Refusal> shortage = loop.await(() -> Future.succeededFuture(registry.shortage()));
            if (shortage.isEmpty()
                    || Duration.ofNanos(System.nanoTime() - startNs).compareTo(timeout) >= 0
                    || Thread.currentThread().isInterrupted()) {
                return shortage;
            }
            LockSupport.parkNanos(SHORTAGE_CHECK_PERIOD_NS);
        }
    }

    /** Serves other names from now on, and keeps its connections. See {@link AllocatorRegistry#rebind}. */
    public void rebind(Bindings bindings, Map<ResourceKey, Long> floors) {
        loop.await(() -> {
            registry.rebind(bindings, floors);
            return Future.succeededFuture();
        });
    }

    /** Stops issuing, releases its workerIds if the operator can be reached, and ends its threads. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (checkpoints;
                loop) {
            loop.await(() -> Future.future(stopped -> registry.stop(stopped::complete)));
            listeners.close();
            Files.deleteIfExists(options.socket());
            Files.deleteIfExists(options.redisSocket());
        } catch (IOException leftOver) {
            LOG.log(WARNING, "Cannot remove a socket, which the next start will replace: " + leftOver);
        }
        LOG.log(INFO, "Stopped");
    }

    /** Opens the listeners. On a failure it closes them itself, since closing the loop does not always do so. */
    private void openOrCloseListeners() {
        try {
            open();
        } catch (RuntimeException failure) {
            listeners.close();
            throw failure;
        }
    }

    private void open() {
        // The clock is read before any caller comes, who might otherwise be refused under requireSync.
        loop.await(() -> Future.fromCompletionStage(clockMonitor.start()));
        ConnectionLimit callers = ConnectionLimit.forCallers();
        BatchWriter writer = new BatchWriter(loop.vertx(), callers, ConnectionLimit.MAX_UNREAD_MS);
        IdApi ids =
                new IdApi(registry, new UuidGenerator(Clock.SYSTEM, new SecureRandom()), clockMonitor::health, writer);
        StatusApi status = new StatusApi(
                registry,
                clockMonitor::health,
                new Metrics(
                        new HolderMetrics(registry, clockMonitor::health, queueContext.durations(), rollbacks.steps()),
                        callers),
                registry::prepareToStop);
        BusyPoll busyPoll = BusyPoll.on(loop);
        Server.Starter http = BoundedServer.starter(callers, request -> {
            ids.handle(request);
            busyPoll.afterReply();
        });
        Server.Starter redis = RedisServer.starter(callers, registry, busyPoll, ConnectionLimit.MAX_UNREAD_MS);
        SidecarPorts ports = options.ports();

        options.idAddress().ifPresent(address -> {
            listeners.onPort(address, ports.http(), http);
            listeners.onPort(address, ports.redis(), redis);
        });
        listeners.onSocket(options.socket(), http);
        listeners.onSocket(options.redisSocket(), redis);
        // The status port opens after the others, since a resumed sidecar passes its startup probe at once.
        listeners.onPort(
                options.statusAddress(), ports.status(), BoundedServer.starter(ConnectionLimit.forNetwork(), status));
        LOG.log(
                INFO,
                "Serving " + registry.byName().size() + (registry.hasWildcard() ? " names and *" : " names")
                        + " on " + options.socket() + " and "
                        + options.redisSocket()
                        + options.idAddress()
                                .map(address -> ", and on ports %d and %d of %s"
                                        .formatted(ports.http(), ports.redis(), address))
                                .orElse(""));
        // Fetching begins last, so that a start that fails has acquired nothing.
        loop.await(() -> {
            upkeep();
            return Future.succeededFuture(loop.vertx().setPeriodic(UPKEEP_PERIOD_MS, timer -> upkeep()));
        });
    }

    private void upkeep() {
        registry.upkeep();

        rollbacks.sample();
    }

    /** The issuer refuses when it cannot use the checkpoint folder. */
    private static <T> T orFailToStart(Supplier<T> step) {
        try {
            return step.get();
        } catch (RefusedException unusable) {
            throw new StartException(unusable.refusal().detail(), unusable);
        }
    }
}
