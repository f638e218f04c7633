package dev.firn.embedded;

import static java.lang.System.Logger.Level.WARNING;

import dev.firn.client.EmbeddedIssuer;
import dev.firn.client.Problem;
import dev.firn.client.Run;
import dev.firn.client.SidecarStatus;
import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.clock.ClockHealthSource;
import dev.firn.issuer.clock.ClockMonitor;
import dev.firn.issuer.clock.RollbackDetector;
import dev.firn.issuer.file.BootId;
import dev.firn.issuer.file.CheckpointFolder;
import dev.firn.issuer.file.FileNameCache;
import dev.firn.issuer.metrics.HolderMetrics;
import dev.firn.issuer.pod.EnvironmentVariables;
import dev.firn.issuer.pod.HolderVariables;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.OptionalLibraries;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.Kind;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The issuer library on a thread of its own, with a checkpoint folder and a connection to the operator. Thread-safe. */
final class EmbeddedHolder implements EmbeddedIssuer {
    private static final System.Logger LOG = System.getLogger(EmbeddedHolder.class.getName());
    private static final long UPKEEP_PERIOD_MS = 1_000;

    /** The registry gives its releases up sooner than this. */
    private static final long MAX_STOP_S = 30;

    private final IssuerThread thread = new IssuerThread();
    private final RollbackDetector rollbacks = new RollbackDetector(Clock.SYSTEM);
    private final SocketGrantTransport transport;
    private final ClockMonitor clockMonitor;
    private final QueueContext context;
    private final CheckpointFolder checkpoints;
    private final AllocatorRegistry registry;
    private @Nullable MicrometerMetrics metrics;

    /** Checks the variables and opens the checkpoints, or throws {@link IllegalArgumentException}.  */
    EmbeddedHolder(Map<String, String> environment) {
        HolderVariables variables =
                new HolderVariables(new EnvironmentVariables(environment, IllegalArgumentException::new));
        Bindings bindings = variables.bindings();
        this.transport = new SocketGrantTransport(variables.operator(), bindings);
        ClockHealthSource clockHealth = ClockHealthSources.of(variables.chronyRelay());
        Path checkpointDir = variables.checkpointDir();
        transport.connect();
        this.clockMonitor = new ClockMonitor(thread, clockHealth);
        this.context = new QueueContext(transport, thread, Clock.SYSTEM);
        // Each start has new sources of randomness, so that JVMs which are restored from one snapshot differ.
        SecureRandom secure = new SecureRandom();
        IssuerEnvironment node = new IssuerEnvironment(
                BootId.read(), Clock.SYSTEM, new SplittableRandom(secure.nextLong()), secure, clockMonitor::health);
        CheckpointFolder folder = null;
        try {
            folder = CheckpointFolder.lockFreeSubfolder(checkpointDir);
            CheckpointFolder locked = folder;
            this.checkpoints = locked;
            this.registry = new AllocatorRegistry(
                    bindings,
                    resource -> locked.newAllocator(resource, node),
                    new FileNameCache(locked.path()),
                    context);
        } catch (RefusedException unusable) {
            transport.close();
            if (folder != null) {
                folder.close();
            }
            throw new IllegalArgumentException(unusable.refusal().detail(), unusable);
        }
    }

    /** Asks for the grants of every listed name, and keeps them up from then on. */
    @SuppressWarnings("FutureReturnValueIgnored") // Draws need not wait for the first reading of the clock's health.
    void start() {
        thread.execute(() -> {
            registry.upkeep();
            clockMonitor.start();
            // Micrometer's classes are loaded later, so that they do not delay the first ID.
            thread.schedule(UPKEEP_PERIOD_MS, () -> {
                if (OptionalLibraries.has("io.micrometer.core.instrument.Metrics", EmbeddedHolder.class)) {
                    metrics = new MicrometerMetrics();
                }
                upkeep();
            });
        });
    }

    @Override
    public CompletableFuture<Drawn> draw(String name, int maxCount, OptionalLong shard) {
        return ask(
                name,
                shard,
                (queue, caller) -> queue.submitUpTo(maxCount, caller),
                (queue, batch) -> new Drawn(
                        batch.runs().stream()
                                .map(run -> new Run(run.first(), run.count(), run.stride()))
                                .toList(),
                        queue.validForMs(batch.ids().nextLong())));
    }

    @Override
    public CompletableFuture<Description> describe(String name) {
        return ask(
                name,
                OptionalLong.empty(),
                RequestQueue::awaitFirstGrant,
                (queue, none) -> new Description(queue.codec().form(), queue.layout()));
    }

    @Override
    public CompletableFuture<SidecarStatus> status() {
        return CompletableFuture.supplyAsync(
                () -> {
                    Map<String, SidecarStatus.Name> names = new LinkedHashMap<>();
                    registry.byName().forEach((name, queue) -> names.put(name, describe(queue.status())));
                    return new SidecarStatus(
                            names, clockMonitor.health().state().name());
                },
                thread);
    }

    /** Opens connections to the operator ahead of {@link #close}, since a pod's grace period may leave little time for it. */
    void prepareToStop() {
        thread.execute(registry::prepareToStop);
    }

    /** Stops issuing, releases the workerIds if the operator can be reached, and ends the threads. */
    @Override
    public void close() {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        thread.execute(() -> registry.stop(() -> {
            try (checkpoints;
                    transport;
                    thread) {
                if (metrics != null) {
                    metrics.close();
                    metrics = null;
                }
            } finally {
                stopped.complete(true);
            }
        }));
        if (!stopped.completeOnTimeout(false, MAX_STOP_S, TimeUnit.SECONDS).join()) {
            LOG.log(WARNING, "Firn did not stop in time. Its workerIds come free when their leases end.");
        }
    }

    private void upkeep() {
        thread.schedule(UPKEEP_PERIOD_MS, this::upkeep);
        registry.upkeep();
        rollbacks.sample();
        if (metrics != null) {
            new HolderMetrics(registry, clockMonitor::health, context.durations(), rollbacks.steps()).writeTo(metrics);
        }
    }

    /** Submits a request to the name's queue on the issuer's thread, and converts its batch there. */
    private <T> CompletableFuture<T> ask(
            String name,
            OptionalLong shard,
            BiConsumer<RequestQueue, Caller> submit,
            BiFunction<RequestQueue, Batch, T> convert) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Consumer<Refusal> fail = refusal -> result.completeExceptionally(new RefusedException(refusal));
        thread.execute(() -> registry.find(
                name,
                queue -> submit.accept(queue, new Caller() {
                    @Override
                    public void receive(Batch batch) {
                        result.complete(convert.apply(queue, batch));
                    }

                    @Override
                    public void refuse(Refusal refusal) {
                        fail.accept(refusal);
                    }

                    @Override
                    public boolean isGone() {
                        return result.isDone();
                    }

                    @Override
                    public OptionalLong shard() {
                        return shard;
                    }
                }),
                fail));
        return result;
    }

    private static SidecarStatus.Name describe(AllocatorStatus status) {
        return new SidecarStatus.Name(
                status.hasIds(),
                status.kind().map(Kind::name),
                status.problem().map(refusal -> new Problem(refusal.reason(), refusal.detail())));
    }
}
