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
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.clock.RelayHealthSource;
import dev.firn.sidecar.http.BatchWriter;
import dev.firn.sidecar.http.IdApi;
import dev.firn.sidecar.http.Metrics;
import dev.firn.sidecar.http.StatusApi;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a sidecar and a gateway share: the issuer on its event loop, from start to stop. Its public methods block, and may be
 * called from any thread but the loop's.
 */
public abstract sealed class IdServer implements AutoCloseable permits Sidecar, Gateway {
    private static final System.Logger LOG = System.getLogger(IdServer.class.getName());
    private static final long SHORTAGE_CHECK_PERIOD_NS = 10_000_000;

    private static final long UPKEEP_PERIOD_MS = 1_000;

    /** What is made before the server, and must be closed if that fails to start. */
    record Parts(CheckpointFolder checkpoints, EventLoop loop, GrantTransport transport) {}

    final EventLoop loop;
    final Listeners listeners;
    final AllocatorRegistry registry;
    private final RollbackDetector rollbacks = new RollbackDetector(Clock.SYSTEM);

    private final CheckpointFolder checkpoints;

    private final ClockMonitor clockMonitor;

    private final QueueContext queueContext;
    private boolean closed;

    IdServer(
            Bindings bindings,
            Path checkpointDir,
            Optional<InetSocketAddress> chronyRelay,
            Parts parts,
            Optional<PeerTransport> peers) {
        this.checkpoints = parts.checkpoints;
        this.loop = parts.loop;

        this.listeners = new Listeners(loop);
        Vertx vertx = loop.vertx();
        ClockHealthSource source = chronyRelay
                .<ClockHealthSource>map(relay -> new RelayHealthSource(vertx, relay, Clock.SYSTEM))
                .orElseGet(KernelHealthSource::new);
        this.clockMonitor = new ClockMonitor(loop, source);
        IssuerEnvironment node = new IssuerEnvironment(
                BootId.read(), Clock.SYSTEM, new SplittableRandom(), new SecureRandom(), clockMonitor::health);
        this.queueContext = new QueueContext(parts.transport, peers, loop, node.clock());
        this.registry = orFailToStart(() -> new AllocatorRegistry(
                bindings,
                resource -> checkpoints.newAllocator(resource, node),
                new FileNameCache(checkpointDir),
                queueContext));
    }

    /** Creates a server and opens it, or throws {@link StartException} after undoing all that it began. */
    static <T extends IdServer> T launch(
            Path checkpointDir, Function<Vertx, GrantTransport> transport, Function<Parts, T> create) {
        // The lock comes first, since only its owner may replace the socket.
        CheckpointFolder checkpoints = orFailToStart(() -> CheckpointFolder.lock(checkpointDir));
        EventLoop loop = new EventLoop();
        try {
            T server = create.apply(new Parts(checkpoints, loop, transport.apply(loop.vertx())));
            server.openOrCloseListeners();
            return server;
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
            beforeRebind();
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
            stop();
        } catch (IOException leftOver) {
            LOG.log(WARNING, "Cannot remove a socket, which the next start will replace: " + leftOver);
        }
        LOG.log(INFO, "Stopped");
    }

    abstract void openListeners();

    /** Runs on the loop, in the same task as the change of names. */
    void beforeRebind() {}

    /** Calls {@link #stopIssuing} and closes the listeners, in the order that suits its callers. */
    abstract void stop() throws IOException;

    final void stopIssuing() {
        loop.await(() -> Future.future(stopped -> registry.stop(stopped::complete)));
    }

    final IdApi newIdApi() {
        return new IdApi(
                registry, new UuidGenerator(Clock.SYSTEM, new SecureRandom()), clockMonitor::health, newBatchWriter());
    }

    final BatchWriter newBatchWriter() {
        return new BatchWriter(loop.vertx(), ConnectionLimit.MAX_UNREAD_MS);
    }

    final Metrics newMetrics(ConnectionLimit callers) {
        return new Metrics(
                new HolderMetrics(registry, clockMonitor::health, queueContext.durations(), rollbacks.steps()),
                callers);
    }

    final StatusApi newStatusApi(Metrics metrics) {
        return new StatusApi(registry, clockMonitor::health, metrics, registry::prepareToStop);
    }

    final String describeNames() {
        return registry.byName().size() + (registry.hasWildcard() ? " names and *" : " names");
    }

    /** Opens the listeners. On a failure it closes them itself, since closing the loop does not always do so. */
    final void openOrCloseListeners() {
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
        openListeners();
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
