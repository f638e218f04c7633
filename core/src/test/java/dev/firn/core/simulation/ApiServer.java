package dev.firn.core.simulation;

import static dev.firn.core.simulation.World.RESOURCE;

import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.ConflictException;
import dev.firn.core.store.Declaration;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.MemoryStore;
import dev.firn.core.store.Stored;
import dev.firn.core.store.WorkerAllocation;
import dev.firn.core.store.WorkerLease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The store as the control plane serves it: with a clock, outages, the ledger's schema rules and stuck writes. */
final class ApiServer {
    private static final int MAX_STUCK_WRITES = 64;

    /** A write on its way, which can land only while its object has the version that was read. */
    record Write<T>(Supplier<T> apply, Supplier<Boolean> versionMatches) {}

    final MemoryStore store = new MemoryStore();

    private final World world;
    private final List<Write<?>> stuckBeforeRestore = new ArrayList<>();
    private final List<Write<?>> stuckAcrossRestore = new ArrayList<>();

    private final List<Settings> settingsAdopted = new ArrayList<>();
    private long clockOffsetMs = World.START_MS;
    private long latestMs;
    private long downUntilMs;
    private int restores;
    private int ledgersCreated;

    ApiServer(World world) {
        this.world = world;
    }

    long nowMs() {
        return world.elapsedMs() + clockOffsetMs;
    }

    /** The latest time that its clock has ever shown. */
    long latestMs() {
        return Math.max(latestMs, nowMs());
    }

    void stepClock(long byMs) {
        latestMs = latestMs();
        clockOffsetMs += byMs;
    }

    void goDown(long durationMs) {
        downUntilMs = Math.max(downUntilMs, world.elapsedMs() + durationMs);
    }

    boolean isDown() {
        return world.elapsedMs() < downUntilMs;
    }

    Optional<Ledger> ledger() {
        return store.ledger(RESOURCE).map(Stored::value);
    }

    int restores() {
        return restores;
    }

    int ledgersCreated() {
        return ledgersCreated;
    }

    List<Settings> settingsAdopted() {
        return settingsAdopted;
    }

    void restore(MemoryStore.Snapshot snapshot, boolean reuseVersions) {
        store.restore(snapshot, reuseVersions);
        restores++;
        stuckAcrossRestore.addAll(stuckBeforeRestore);
        stuckBeforeRestore.clear();
        freeStuckWrites();
    }

    Write<Stored<Ledger>> createLedger(Ledger ledger) {
        return new Write<>(
                () -> {
                    Stored<Ledger> created = store.createLedger(RESOURCE, ledger);
                    ledgersCreated++;
                    return created;
                },
                () -> ledger().isEmpty());
    }

    Write<Stored<Ledger>> updateLedger(Stored<Ledger> read, Ledger next) {
        if (!schemaAllows(read.value(), next)) {
            throw new AssertionError("Schema: the CRD would reject " + read.value() + " becoming " + next);
        }
        if (read.value().frozen()
                && thaws(read.value().allocation().settings(), next.allocation().settings())) {
            throw new AssertionError("Frozen: " + read.value() + " would become " + next);
        }
        return new Write<>(
                () -> {
                    Stored<Ledger> written = store.updateLedger(RESOURCE, read, next);
                    if (!next.allocation()
                            .settings()
                            .equals(read.value().allocation().settings())) {
                        settingsAdopted.add(next.allocation().settings());
                    }
                    return written;
                },
                () -> hasVersion(store.ledger(RESOURCE), read));
    }

    Write<Stored<WorkerLease>> createLease(WorkerLease lease) {
        return new Write<>(
                () -> store.createLease(RESOURCE, lease),
                () -> store.lease(RESOURCE, lease.workerId()).isEmpty());
    }

    Write<Stored<WorkerLease>> updateLease(Stored<WorkerLease> read, WorkerLease next) {
        if (takesLiveWorkerId(read, next)) {
            throw new AssertionError("Eviction: " + next + " would replace " + read.value());
        }
        return new Write<>(
                () -> store.updateLease(RESOURCE, read, next),
                () -> hasVersion(store.lease(RESOURCE, next.workerId()), read));
    }

    Write<Boolean> stamp(Declaration read, String ledgerUid) {
        return new Write<>(
                () -> {
                    store.stamp(RESOURCE, read, ledgerUid);
                    return true;
                },
                () -> store.read(RESOURCE).contains(read));
    }

    /** Throws {@link ConflictException} as the store does. */
    <T> T land(Write<T> write, int restoresWhenSent) {
        T result = write.apply.get();
        world.log("store", result);
        if (restoresWhenSent != restores) {
            world.faults().count(Fault.WriteLandedAfterRestore);
        }
        freeStuckWrites();
        return result;
    }

    /** For a write whose sender no longer listens. */
    void landUnheard(Write<?> write, int restoresWhenSent) {
        try {
            land(write, restoresWhenSent);
        } catch (ConflictException changedNothing) {
            // There is no one to tell.
        }
    }

    void stick(Write<?> write) {
        if (stuckBeforeRestore.size() + stuckAcrossRestore.size() < MAX_STUCK_WRITES) {
            stuckBeforeRestore.add(write);
        }
    }

    private static boolean hasVersion(Optional<? extends Stored<?>> current, Stored<?> read) {
        return current.filter(it -> it.uid().equals(read.uid()) && it.version().equals(read.version()))
                .isPresent();
    }

    private static boolean thaws(Settings was, Settings next) {
        if (was instanceof PoolSettings before && next instanceof PoolSettings after) {
            return before.start().isPresent() != after.start().isPresent()
                    || (before.start().isEmpty() && after.maxRate() < before.maxRate());
        }
        return !((GeneratorSettings) was).layout().equals(((GeneratorSettings) next).layout());
    }

    private static boolean takesLiveWorkerId(Stored<WorkerLease> read, WorkerLease next) {
        WorkerLease was = read.value();
        return was.recordedUid().equals(read.uid())
                && was.holder().isPresent()
                && next.holder().isPresent()
                && !next.holder().equals(was.holder())
                && next.writtenAtMs() < was.window().ceilingMs();
    }

    /** The heartbeat never goes back and, once the ledger is frozen, neither do counter, horizon and fence. */
    private static boolean schemaAllows(Ledger was, Ledger next) {
        Allocation before = was.allocation();
        Allocation after = next.allocation();
        boolean rises = next.frozen()
                && after.settings().kind() == before.settings().kind()
                && after.highWaterMark() >= before.highWaterMark()
                && (!(before instanceof WorkerAllocation workers)
                        || ((WorkerAllocation) after).fenceMs() >= workers.fenceMs());
        return next.heartbeatMs() >= was.heartbeatMs() && (!was.frozen() || rises);
    }

    private void freeStuckWrites() {
        for (Write<?> write : List.copyOf(stuckAcrossRestore)) {
            if (!world.faults().isHealed() && write.versionMatches.get()) {
                stuckAcrossRestore.remove(write);
                world.scheduler().after(world.dice().anyScaleUpTo(2_000), () -> landUnheard(write, -1));
            }
        }
    }
}
