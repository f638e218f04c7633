package dev.firn.simulation;

import dev.firn.granter.GrantSources;
import dev.firn.granter.Granter;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.StoreException;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An operator replica: the production granter and ledger keeper, started afresh after each crash. */
final class SimulatedReplica {
    private static final long SYNC_PERIOD_MS = 10_000;

    private record Life(ApiConnection connection, LedgerManager ledgers, Granter granter) {}

    final Machine machine;

    private final World world;
    private final ApiServer api;
    private final Backups backups;
    private final InvariantChecker checker;
    private final GrantSources sources;
    private RewindDetector detector = new RewindDetector(Map.of());
    private Optional<Life> life = Optional.empty();

    SimulatedReplica(World world, ApiServer api, Backups backups, InvariantChecker checker, GrantSources sources) {
        this.sources = sources;
        this.world = world;
        this.api = api;
        this.backups = backups;
        this.checker = checker;
        this.machine = new Machine(
                world, api.nowMs() + world.random().eitherSign(world.random().oneOf(0, 50, 3_900)));
        start();
        syncNowAndThen();
    }

    /** Only its container restarts, so what it has seen is kept. */
    void restart(long downForMs) {
        Map<ResourceKey, Mark> kept = detector.marks();
        crash(downForMs);
        detector = new RewindDetector(kept);
    }

    /** Its pod is replaced. */
    void crash(long downForMs) {
        detector = new RewindDetector(Map.of());
        life.ifPresent(it -> {
            it.connection.crash();
            world.scheduler().after(downForMs, this::start);
        });
        life = Optional.empty();
    }

    void receive(Holder.Pod pod, Map<String, String> message, Consumer<Map<String, String>> respond) {
        machine.whenRunning(() -> life.ifPresentOrElse(
                it -> serve(it.granter.handle(pod, (Request.OfHolder) WireFormat.readRequest(message)), respond),
                () -> respond.accept(WireFormat.write(Reason.OperatorUnavailable.because("Connection refused.")))));
    }

    private void serve(CompletableFuture<Reply> reply, Consumer<Map<String, String>> respond) {
        reply.thenAccept(it -> {
                    checker.grants.sent(it);
                    respond.accept(WireFormat.write(it));
                })
                .exceptionally(bug -> {
                    if (!(bug.getCause() instanceof SimulatedScheduler.Killed)) {
                        world.scheduler().fail(bug.getCause());
                    }
                    return null;
                });
    }

    private void start() {
        ApiConnection connection = new ApiConnection(world, api, backups, machine);
        LedgerManager ledgers = new LedgerManager(
                connection, connection, connection, connection, HeartbeatPolicy.CLUSTER, detector, checker::recovered);
        Executor executor = task -> world.scheduler().spawn(0, task);
        life = Optional.of(new Life(
                connection,
                ledgers,
                new Granter(connection, ledgers, sources, connection, machine, world.random(), executor)));
    }

    private void syncNowAndThen() {
        world.scheduler().spawn(world.random().nextLong(2 * SYNC_PERIOD_MS), () -> {
            syncNowAndThen();
            if (life.isPresent() && machine.pausedForMs() == 0) {
                LedgerManager ledgers = life.get().ledgers;
                List<ResourceKey> all = Stream.concat(World.RESOURCES.stream(), Stream.of(World.BYSTANDER))
                        .filter(it -> api.store.ledger(it).isPresent()
                                || !api.store.read(it).isEmpty())
                        .toList();
                all.forEach(resource -> world.scheduler().spawn(0, () -> sync(ledgers, resource)));
            }
        });
    }

    private void sync(LedgerManager ledgers, ResourceKey resource) {
        try {
            if (world.random().oneIn(2)) {
                ledgers.writeHeartbeat(resource);
            } else {
                ledgers.syncAndCloseRow(resource, sources.rows());
            }
        } catch (RefusedException | StoreException untilNextTime) {
            // As in the operator, the next period tries again.
        }
    }
}
