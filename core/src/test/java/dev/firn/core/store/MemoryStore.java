package dev.firn.core.store;

import dev.firn.core.ResourceKey;
import dev.firn.core.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A store in memory, with the declarations that tests put in it. */
public final class MemoryStore implements Store, Declarations {
    private static final long VERSION_BUMP = 1_000_000_000;

    private final Map<ResourceKey, Stored<Ledger>> ledgers = new HashMap<>();
    private final Map<ResourceKey, Map<Integer, Stored<WorkerLease>>> leases = new HashMap<>();
    private final Map<ResourceKey, Declaration> declarations = new HashMap<>();
    private long serial;

    /** Versions count up per object, from here at least, so that a restore which leaves it alone reuses them. */
    private long versionFloor;

    /** All that the store held for one resource. */
    public record Snapshot(
            ResourceKey resource,
            Optional<Declaration> declaration,
            Optional<Stored<Ledger>> ledger,
            List<Stored<WorkerLease>> leases) {}

    /** Creates the resource, or edits its spec. */
    public synchronized void declare(ResourceKey resource, Settings settings) {
        Optional<String> stamp = Optional.ofNullable(declarations.get(resource)).flatMap(Declaration::stamp);
        declarations.put(
                resource,
                new Declaration(settings.kind(), next(), 0, new Declaration.Valid(settings), stamp, Optional.empty()));
    }

    /** Puts a declaration there as it is, but for its version. */
    public synchronized void put(ResourceKey resource, Declaration copy) {
        declarations.put(
                resource,
                new Declaration(
                        copy.kind(), next(), copy.createdAtMs(), copy.spec(), copy.stamp(), copy.recoveryRequest()));
    }

    /** As {@code firn recover} does. */
    public synchronized void requestRecovery(ResourceKey resource, RecoveryRequest request) {
        Declaration was = declarations.get(resource);
        put(
                resource,
                new Declaration(was.kind(), "", was.createdAtMs(), was.spec(), was.stamp(), Optional.of(request)));
    }

    public synchronized Snapshot snapshot(ResourceKey resource) {
        return new Snapshot(resource, read(resource).stream().findAny(), ledger(resource), leases(resource));
    }

    /** As an etcd restore does: UIDs and versions come back too. */
    public synchronized void restore(Snapshot snapshot, boolean reuseVersions) {
        ResourceKey resource = snapshot.resource();
        deleteAll(resource);
        snapshot.declaration().ifPresent(it -> declarations.put(resource, it));
        snapshot.ledger().ifPresent(it -> ledgers.put(resource, it));
        snapshot.leases().forEach(it -> leasesOf(resource).put(it.value().workerId(), it));
        if (!reuseVersions) {
            versionFloor += VERSION_BUMP;
        }
    }

    public synchronized void deleteAll(ResourceKey resource) {
        deleteDeclaration(resource);
        deleteLedger(resource);
        leases.remove(resource);
    }

    public synchronized void deleteDeclaration(ResourceKey resource) {
        declarations.remove(resource);
    }

    public synchronized void deleteLedger(ResourceKey resource) {
        ledgers.remove(resource);
    }

    public synchronized void deleteLease(ResourceKey resource, int workerId) {
        leasesOf(resource).remove(workerId);
    }

    @Override
    public synchronized List<Declaration> read(ResourceKey resource) {
        return Stream.ofNullable(declarations.get(resource)).toList();
    }

    @Override
    public synchronized void stamp(ResourceKey resource, Declaration read, String ledgerUid) {
        require(read.equals(declarations.get(resource)), resource);
        declarations.put(
                resource,
                new Declaration(
                        read.kind(),
                        next(),
                        read.createdAtMs(),
                        read.spec(),
                        Optional.of(ledgerUid),
                        Optional.empty()));
    }

    @Override
    public synchronized Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return Optional.ofNullable(ledgers.get(resource));
    }

    @Override
    public synchronized Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        return create(ledgers, resource, ledger);
    }

    @Override
    public synchronized Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        return update(ledgers, resource, read, next);
    }

    @Override
    public synchronized List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return List.copyOf(leasesOf(resource).values());
    }

    @Override
    public synchronized Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        return Optional.ofNullable(leasesOf(resource).get(workerId));
    }

    @Override
    public synchronized Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        return create(leasesOf(resource), lease.workerId(), lease);
    }

    @Override
    public synchronized Stored<WorkerLease> updateLease(
            ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        return update(leasesOf(resource), next.workerId(), read, next);
    }

    private Map<Integer, Stored<WorkerLease>> leasesOf(ResourceKey resource) {
        return leases.computeIfAbsent(resource, key -> new TreeMap<>());
    }

    private <K, T> Stored<T> create(Map<K, Stored<T>> objects, K key, T value) {
        require(!objects.containsKey(key), key);
        objects.put(key, new Stored<>("uid-" + next(), next(), value));
        return objects.get(key);
    }

    private <K, T> Stored<T> update(Map<K, Stored<T>> objects, K key, Stored<T> read, T value) {
        require(read.equals(objects.get(key)), key);
        long version = Math.max(Long.parseLong(read.version()), versionFloor) + 1;
        objects.put(key, new Stored<>(read.uid(), Long.toString(version), value));
        return objects.get(key);
    }

    private String next() {
        return Long.toString(++serial);
    }

    private static void require(boolean unchanged, Object key) {
        if (!unchanged) {
            throw new ConflictException(key.toString());
        }
    }
}
