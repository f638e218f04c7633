package dev.firn.granter.testing;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets a test run a whole story between the moment a write is sent and the moment it lands. */
public final class HookedStore implements Store {
    public enum Write {
        CreateLedger,
        UpdateLedger,
        CreateLease,
        UpdateLease
    }

    private final Store store;
    private final Map<Write, Runnable> hooks = new HashMap<>();
    private Optional<List<Stored<WorkerLease>>> stuckCache = Optional.empty();
    private int writes;

    HookedStore(Store store) {
        this.store = store;
    }

    public void beforeNext(Write write, Runnable story) {
        hooks.put(write, story);
    }

    /** From now on, cached lists show the Leases as they are now. */
    public void stopCache(ResourceKey resource) {
        stuckCache = Optional.of(store.leases(resource));
    }

    public int writes() {
        return writes;
    }

    @Override
    public Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return store.ledger(resource);
    }

    @Override
    public Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        send(Write.CreateLedger);
        return store.createLedger(resource, ledger);
    }

    @Override
    public Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        send(Write.UpdateLedger);
        return store.updateLedger(resource, read, next);
    }

    @Override
    public List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return store.leases(resource);
    }

    @Override
    public List<Stored<WorkerLease>> cachedLeases(ResourceKey resource) {
        return stuckCache.orElseGet(() -> leases(resource));
    }

    @Override
    public Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        return store.lease(resource, workerId);
    }

    @Override
    public Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        send(Write.CreateLease);
        return store.createLease(resource, lease);
    }

    @Override
    public Stored<WorkerLease> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        send(Write.UpdateLease);
        return store.updateLease(resource, read, next);
    }

    private void send(Write write) {
        writes++;
        Optional.ofNullable(hooks.remove(write)).ifPresent(Runnable::run);
    }
}
