package dev.firn.simulation;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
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

    final LeaderElection leader;

    private final World world;
    private final List<Write<?>> stuckBeforeRestore = new ArrayList<>();
    private final List<Write<?>> stuckAcrossRestore = new ArrayList<>();

    private final List<Settings> settingsAdopted = new ArrayList<>();
    private long clockOffsetMs = World.START_MS;

    private long downUntilMs;
    private int restores;
    private int ledgersCreated;
    private long highestReached;
    private long highestDatedId;
    private long steppedBackMs;
    private ResourceKey current = World.RESOURCES.get(0);

    ApiServer(World world) {
        this.world = world;
        this.leader = new LeaderElection(world, this::nowMs);
        store.leaders = leader::leases;
        store.confirmsNewPools = !world.random().oneIn(4);
    }

    long nowMs() {
        return world.elapsedMs() + clockOffsetMs;
    }

    /** No ledger's time is later. After a step back, that runs on while the clock catches up. */
    long latestMs() {
        return nowMs() + steppedBackMs;
    }

    void stepClock(long byMs) {
        steppedBackMs += Math.max(0, -byMs);
        clockOffsetMs += byMs;
    }

    void goDown(long durationMs) {
        downUntilMs = Math.max(downUntilMs, world.elapsedMs() + durationMs);
        leader.loseApiServer(durationMs);
    }

    boolean isDown() {
        return world.elapsedMs() < downUntilMs;
    }

    Optional<Ledger> ledger() {
        return store.ledger(current).map(Stored::value);
    }

    /** The one of {@link World#RESOURCES} that is in Git. */
    ResourceKey resource() {
        return current;
    }

    void switchResource() {
        current = World.RESOURCES.get(1 - World.RESOURCES.indexOf(current));
    }

    /** The highest that any ledger of the name has ever shown. */
    long highestReached() {
        return highestReached;
    }

    /** The highest ID of a pool that any ledger of the name has ever shown. */
    long highestId() {
        return highestDatedId > 0 ? highestDatedId : highestReached;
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

    void restore(List<MemoryStore.Snapshot> snapshots, boolean reuseVersions) {
        snapshots.forEach(snapshot -> store.restore(snapshot, reuseVersions));
        restores++;
        stuckAcrossRestore.addAll(stuckBeforeRestore);
        stuckBeforeRestore.clear();
        freeStuckWrites();
    }

    Write<Stored<Ledger>> createLedger(ResourceKey resource, Ledger ledger) {
        return new Write<>(
                () -> {
                    Stored<Ledger> created = store.createLedger(resource, ledger);
                    ledgersCreated++;
                    return created;
                },
                () -> store.ledger(resource).isEmpty());
    }

    Write<Stored<Ledger>> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        if (!schemaAllows(read.value(), next)) {
            throw new AssertionError("Schema: the CRD would reject " + read.value() + " becoming " + next);
        }
        if (read.value().frozen()
                && thaws(read.value().allocation().settings(), next.allocation().settings())) {
            throw new AssertionError("Frozen: " + read.value() + " would become " + next);
        }
        return new Write<>(
                () -> {
                    Stored<Ledger> written = store.updateLedger(resource, read, next);
                    if (!resource.equals(World.BYSTANDER)) {
                        highestReached = Math.max(highestReached, next.reached());
                        highestDatedId = Math.max(
                                highestDatedId,
                                DatedLedger.of(next).map(DatedLedger::highestId).orElse(0L));
                        if (read.value().isBlank()
                                || !next.allocation()
                                        .settings()
                                        .equals(read.value().allocation().settings())) {
                            settingsAdopted.add(next.allocation().settings());
                        }
                    }
                    return written;
                },
                () -> hasVersion(store.ledger(resource), read));
    }

    Write<Stored<WorkerLease>> createLease(ResourceKey resource, WorkerLease lease) {
        return new Write<>(
                () -> store.createLease(resource, lease),
                () -> store.lease(resource, lease.workerId()).isEmpty());
    }

    Write<Stored<WorkerLease>> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        if (takesLiveWorkerId(read, next)) {
            throw new AssertionError("Eviction: " + next + " would replace " + read.value());
        }
        return new Write<>(
                () -> store.updateLease(resource, read, next),
                () -> hasVersion(store.lease(resource, next.workerId()), read));
    }

    Write<Boolean> annotate(ResourceKey resource, Declaration read, Declaration next) {
        return new Write<>(
                () -> {
                    store.annotate(resource, read, next);
                    return true;
                },
                () -> store.read(resource).contains(read));
    }

    Write<Boolean> writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next) {
        return new Write<>(
                () -> {
                    store.writeMark(resource, read, next);
                    return true;
                },
                () -> store.mark(resource).equals(read));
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
        if (!was.common().equals(next.common())) {
            return true;
        }
        if (was instanceof PoolSettings before && next instanceof PoolSettings after) {
            return !before.period().equals(after.period())
                    || before.start().isPresent() != after.start().isPresent()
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
                world.scheduler().after(world.random().anyScaleUpTo(2_000), () -> landUnheard(write, -1));
            }
        }
    }
}
