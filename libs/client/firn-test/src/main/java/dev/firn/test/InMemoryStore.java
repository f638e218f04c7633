package dev.firn.test;

import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the ledgers and Leases of one test's client in memory, with compare-and-swap writes. */
final class InMemoryStore implements Store {
    final Map<ResourceKey, Stored<Ledger>> ledgers = new ConcurrentHashMap<>();
    private final Map<ResourceKey, Map<Integer, Stored<WorkerLease>>> leases = new ConcurrentHashMap<>();

    @Override
    public Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return Optional.ofNullable(ledgers.get(resource));
    }

    @Override
    public Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        return create(ledgers, resource, ledger);
    }

    @Override
    public Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        return update(ledgers, resource, read, next);
    }

    @Override
    public List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return List.copyOf(leasesOf(resource).values());
    }

    @Override
    public Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        return Optional.ofNullable(leasesOf(resource).get(workerId));
    }

    @Override
    public Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        return create(leasesOf(resource), lease.workerId(), lease);
    }

    @Override
    public Stored<WorkerLease> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        return update(leasesOf(resource), next.workerId(), read, next);
    }

    Map<Integer, Stored<WorkerLease>> leasesOf(ResourceKey resource) {
        return leases.computeIfAbsent(resource, key -> new ConcurrentHashMap<>());
    }

    private static <K, T> Stored<T> create(Map<K, Stored<T>> objects, K key, T value) {
        Stored<T> stored = new Stored<>(UUID.randomUUID().toString(), "1", value);
        if (objects.putIfAbsent(key, stored) != null) {
            throw new ConflictException(String.valueOf(key));
        }
        return stored;
    }

    private static <K, T> Stored<T> update(Map<K, Stored<T>> objects, K key, Stored<T> read, T value) {
        Stored<T> stored = new Stored<>(read.uid(), Long.toString(Long.parseLong(read.version()) + 1), value);
        if (!objects.replace(key, read, stored)) {
            throw new ConflictException(String.valueOf(key));
        }
        return stored;
    }
}
