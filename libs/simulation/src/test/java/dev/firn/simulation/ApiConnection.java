package dev.firn.simulation;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.SkewCheckedClock;
import dev.firn.granter.store.ClusterContext;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Declarations;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One replica process's way to the API server. Every call takes time, and may pause, fail or be left in doubt. */
final class ApiConnection implements Store, Declarations, ClusterContext, ControlPlaneClock {
    private final World world;
    private final ApiServer api;
    private final Backups backups;
    private final Machine machine;
    private final SkewCheckedClock clock;

    private final Map<ResourceKey, List<Stored<WorkerLease>>> lastListed = new HashMap<>();
    private boolean crashed;
    private long holdNextWriteUntilMs;

    ApiConnection(World world, ApiServer api, Backups backups, Machine machine) {
        this.world = world;
        this.api = api;
        this.backups = backups;
        this.machine = machine;
        this.clock = new SkewCheckedClock(machine);
    }

    void crash() {
        crashed = true;
    }

    @Override
    public long nowMs() {
        mayPause();
        return clock.nowMs();
    }

    @Override
    public Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        Optional<Stored<Ledger>> ledger = get(() -> api.store.ledger(resource));
        backups.spring(Backups.Trap.LedgerRead).ifPresent(untilMs -> {
            holdNextWriteUntilMs = untilMs;
            machine.pause(world.random().nextLong(HeartbeatPolicy.STALE_AFTER_MS));
            sleep(0);
        });
        return ledger;
    }

    @Override
    public List<Stored<WorkerLease>> leases(ResourceKey resource) {
        List<Stored<WorkerLease>> leases = get(() -> api.store.leases(resource));
        lastListed.put(resource, leases);
        return leases;
    }

    @Override
    public List<Stored<WorkerLease>> cachedLeases(ResourceKey resource) {
        return world.faults().strikes(Fault.ListOutdated)
                ? get(() -> lastListed.getOrDefault(resource, List.of()))
                : leases(resource);
    }

    @Override
    public Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        return get(() -> api.store.lease(resource, workerId));
    }

    @Override
    public List<Declaration> read(ResourceKey resource) {
        return get(() -> api.store.read(resource));
    }

    @Override
    public Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        return write(api.createLedger(resource, ledger));
    }

    @Override
    public Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        backups.spring(Backups.Trap.LedgerWrite).ifPresent(untilMs -> holdNextWriteUntilMs = untilMs);
        return write(api.updateLedger(resource, read, next));
    }

    @Override
    public Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        if (world.faults().strikes(Fault.LeaseCameAndWent)) {
            sleep(world.random().between(5_000, 120_000));
            if (api.store
                    .ledger(resource)
                    .filter(ledger -> !ledger.value().isBlank())
                    .isPresent()) {
                api.store.deleteLease(resource, lease.workerId());
            }
        }
        return write(api.createLease(resource, lease));
    }

    @Override
    public Stored<WorkerLease> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        if (!next.holder().equals(read.value().holder())) {
            backups.spring(Backups.Trap.LeaseHandover).ifPresent(untilMs -> holdNextWriteUntilMs = untilMs);
        }
        return write(api.updateLease(resource, read, next));
    }

    @Override
    public void annotate(ResourceKey resource, Declaration read, Declaration next) {
        write(api.annotate(resource, read, next));
    }

    @Override
    public Optional<Stored<Optional<Mark>>> mark(ResourceKey resource) {
        return get(() -> api.store.mark(resource));
    }

    @Override
    public void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next) {
        write(api.writeMark(resource, read, next));
    }

    @Override
    public List<LeaderLease> leaderLeases() {
        return get(api.store::leaderLeases);
    }

    @Override
    public Set<ResourceKey> servedAny(String namespace, Set<String> names) {
        return api.store.servedAny(namespace, names);
    }

    @Override
    public Collection<Ledger> cachedLedgers() {
        return api.store.cachedLedgers();
    }

    @Override
    public boolean confirmsNewPools() {
        return api.store.confirmsNewPools();
    }

    private <T> T get(Supplier<T> read) {
        return call(() -> {
            if (world.faults().strikes(Fault.ReadFailed)) {
                throw timeout();
            }
            return read.get();
        });
    }

    private <T> T write(ApiServer.Write<T> write) {
        int restores = api.restores();
        machine.pause(holdNextWriteUntilMs - world.elapsedMs());
        return call(() -> {
            Faults faults = world.faults();
            if (faults.strikes(Fault.WriteUnacknowledged)) {
                api.landUnheard(write, restores);
            } else if (faults.strikes(Fault.WriteLate)) {
                world.scheduler().after(world.random().anyScaleUpTo(240_000), () -> api.landUnheard(write, restores));
            } else if (faults.strikes(Fault.WriteStuckUntilRestore)) {
                api.stick(write);
            } else if (!faults.strikes(Fault.WriteLost)) {
                return api.land(write, restores);
            }
            throw timeout();
        });
    }

    private <T> T call(Supplier<T> request) {
        long sentAtMonotonicMs = machine.monotonicMs();
        mayPause();
        sleep(world.random().between(1, 20));
        if (api.isDown()) {
            throw timeout();
        }
        long dateMs = Math.floorDiv(api.nowMs(), 1_000) * 1_000;
        try {
            T response = request.get();
            mayPause();
            clock.observe(sentAtMonotonicMs, dateMs);
            return response;
        } catch (ConflictException lostRace) {
            world.faults().count(Fault.RaceLost);
            throw lostRace;
        }
    }

    private void mayPause() {
        if (world.faults().strikes(Fault.TaskPaused)) {
            sleep(world.random().anyScaleUpTo(world.random().oneOf(2_000, 2_000, 200_000)));
        }
    }

    private void sleep(long durationMs) {
        world.scheduler().sleep(durationMs);
        while (machine.pausedForMs() > 0) {
            world.scheduler().sleep(machine.pausedForMs());
        }
        if (crashed) {
            throw new SimulatedScheduler.Killed();
        }
    }

    private static StoreException timeout() {
        return new StoreException("the API server did not answer", null);
    }
}
