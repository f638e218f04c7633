package dev.firn.simulation;

import dev.firn.granter.store.SqlRows;
import dev.firn.granter.testing.MemorySources;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.SqlRow;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A row of Leaf's table, and a Leaf server that goes on reserving in it for as long as it can. */
final class SharedRow implements SqlRows {
    static final SqlRow ROW =
            new SqlRow(SqlRow.Dialect.MySQL, "db:3306", "leaf", "leaf_alloc", "order", "firn", SqlRow.Tls.Required);

    private final World world;
    private final InvariantChecker checker;
    private final MemorySources row = new MemorySources();

    SharedRow(World world, InvariantChecker checker) {
        this.world = world;
        this.checker = checker;
    }

    long maxId() {
        return row.maxId;
    }

    void runLeaf() {
        world.scheduler().after(world.random().anyScaleUpTo(200_000), () -> {
            if (!row.closed) {
                checker.leafIssued(row.take(world.random().between(1, 100)));
                runLeaf();
            }
        });
    }

    @Override
    public void checkAccess(ResourceKey resource, SqlRow named) {}

    @Override
    public CompletableFuture<Range> reserve(ResourceKey resource, SqlRow named, long counter, long size) {
        return call(() -> {
            row.maxId = row.closed ? row.maxId : Math.max(row.maxId, counter + 1);
            return row.take(size);
        });
    }

    @Override
    public CompletableFuture<Void> close(ResourceKey resource, SqlRow named, long start) {
        return call(() -> row.closeBelow(start)).thenAccept(closed -> {});
    }

    private <T> CompletableFuture<T> call(Supplier<T> statement) {
        world.scheduler().sleep(world.random().anyScaleUpTo(2_000));
        T result = statement.get();
        world.scheduler().sleep(world.random().anyScaleUpTo(2_000));
        return world.faults().strikes(Fault.DatabaseReplyLost)
                ? CompletableFuture.failedFuture(new RefusedException(Reason.DatabaseUnavailable.because("Timed out.")))
                : CompletableFuture.completedFuture(result);
    }
}
