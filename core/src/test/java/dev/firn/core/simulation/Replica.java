package dev.firn.core.simulation;

import static dev.firn.core.simulation.World.RESOURCE;

import dev.firn.core.grant.Granter;
import dev.firn.core.ledger.History;
import dev.firn.core.ledger.LedgerKeeper;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.protocol.Wire;
import dev.firn.core.store.Holder;
import dev.firn.core.store.StoreException;
import dev.firn.core.testing.MemorySources;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** An operator replica: the production granter and ledger keeper, started afresh after each crash. */
final class Replica {
    private static final long SYNC_PERIOD_MS = 10_000;

    private record Life(Connection connection, LedgerKeeper ledgers, Granter granter) {}

    final Machine machine;

    private final World world;
    private final ApiServer api;
    private final Backups backups;
    private final Checker checker;
    private Optional<Life> life = Optional.empty();

    Replica(World world, ApiServer api, Backups backups, Checker checker) {
        this.world = world;
        this.api = api;
        this.backups = backups;
        this.checker = checker;
        this.machine = new Machine(
                world, api.nowMs() + world.dice().eitherSign(world.dice().oneOf(0, 50, 3_900)));
        start();
        syncNowAndThen();
    }

    void crash(long downForMs) {
        life.ifPresent(it -> {
            it.connection.crash();
            world.scheduler().after(downForMs, this::start);
        });
        life = Optional.empty();
    }

    void receive(Holder.Pod pod, Map<String, String> message, Consumer<Map<String, String>> respond) {
        machine.whenRunning(() -> life.ifPresentOrElse(
                it -> serve(it.granter.handle(pod, (Request.OfHolder) Wire.readRequest(message)), respond),
                () -> respond.accept(Wire.write(Reason.OperatorUnavailable.because("Connection refused.")))));
    }

    private void serve(CompletableFuture<Reply> reply, Consumer<Map<String, String>> respond) {
        reply.thenAccept(it -> {
                    checker.grants.sent(it);
                    respond.accept(Wire.write(it));
                })
                .exceptionally(bug -> {
                    world.scheduler().fail(bug.getCause());
                    return null;
                });
    }

    private void start() {
        Connection connection = new Connection(world, api, backups, machine);
        LedgerKeeper ledgers = new LedgerKeeper(
                connection, connection, connection, History.CLUSTER, (resource, before, after) -> checker.recovered());
        Executor executor = task -> world.scheduler().spawn(0, task);
        life = Optional.of(new Life(
                connection,
                ledgers,
                new Granter(
                        connection,
                        ledgers,
                        new MemorySources().sources(),
                        connection,
                        machine,
                        world.dice(),
                        executor)));
    }

    private void syncNowAndThen() {
        world.scheduler().spawn(world.dice().nextLong(2 * SYNC_PERIOD_MS), () -> {
            syncNowAndThen();
            if (life.isPresent() && machine.pausedForMs() == 0) {
                try {
                    if (world.dice().oneIn(2)) {
                        life.get().ledgers.beat(RESOURCE);
                    } else {
                        life.get().ledgers.sync(RESOURCE);
                    }
                } catch (RefusedException | StoreException untilNextTime) {
                    // As in the operator, the next period tries again.
                }
            }
        });
    }
}
