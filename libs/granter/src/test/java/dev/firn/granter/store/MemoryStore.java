package dev.firn.granter.store;

import dev.firn.granter.ledger.NameHandover;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A store in memory, with the declarations that tests put in it. */
public final class MemoryStore implements Store, Declarations, ClusterContext {
    private static final long VERSION_BUMP = 1_000_000_000;

    private final Map<ResourceKey, Stored<Ledger>> ledgers = new HashMap<>();
    private final Map<ResourceKey, Map<Integer, Stored<WorkerLease>>> leases = new HashMap<>();
    private final Map<ResourceKey, Declaration> declarations = new HashMap<>();
    private final Map<ResourceKey, Stored<Optional<Mark>>> marks = new HashMap<>();
    private long serial;

    /** Off unless a test is about it. */
    public volatile boolean confirmsNewPools;

    /** None by default, so that nothing tells an outage from a restore. */
    public volatile Supplier<List<LeaderLease>> leaders = List::of;

    /** Versions count up per object, from here at least, so that a restore which leaves it alone reuses them. */
    private long versionFloor;

    /** All that the store held for one resource. */
    public record Snapshot(
            ResourceKey resource,
            Optional<Declaration> declaration,
            Optional<Stored<Ledger>> ledger,
            List<Stored<WorkerLease>> leases,
            Optional<Stored<Optional<Mark>>> mark) {}

    /** Creates the resource, or edits its spec. */
    public void declare(ResourceKey resource, Settings settings) {
        declare(resource, new Declaration.Valid(settings), 0);
    }

    public void declare(ResourceKey resource, Declaration.Valid spec, long nowMs) {
        declare(resource, spec.settings().kind(), spec, nowMs);
    }

    public synchronized void declare(ResourceKey resource, Kind kind, Declaration.Spec spec, long nowMs) {
        Declaration was = declarations.get(resource);
        if (was == null || was.kind() != kind) {
            put(resource, Declaration.of(kind, "", nowMs, spec), nowMs);
        } else {
            write(resource, was.withSpec(spec), was.uid(), was.createdAtMs());
        }
    }

    /** Creates a resource from a copy, with its annotations. */
    public synchronized void put(ResourceKey resource, Declaration copy, long nowMs) {
        write(resource, copy, "uid-" + next(), nowMs);
    }

    /** As {@code firn recover} does. */
    public synchronized void requestRecovery(ResourceKey resource, RecoveryRequest request) {
        Declaration was = declarations.get(resource);
        annotate(
                resource,
                was,
                was.withRequests(new Declaration.Requests(
                        Optional.of(request), was.requests().start())));
    }

    /** As {@code firn start} does. */
    public synchronized void confirmStart(ResourceKey resource, OptionalLong above) {
        Declaration was = declarations.get(resource);
        annotate(
                resource,
                was,
                was.withRequests(new Declaration.Requests(
                        was.requests().recovery(), Optional.of(new StartConfirmation(was.uid(), above)))));
    }

    public synchronized Snapshot snapshot(ResourceKey resource) {
        return new Snapshot(
                resource, read(resource).stream().findAny(), ledger(resource), leases(resource), mark(resource));
    }

    /** As an etcd restore does: UIDs and versions come back too. */
    public synchronized void restore(Snapshot snapshot, boolean reuseVersions) {
        ResourceKey resource = snapshot.resource();
        deleteAll(resource);
        snapshot.declaration().ifPresent(it -> declarations.put(resource, it));
        snapshot.ledger().ifPresent(it -> ledgers.put(resource, it));
        snapshot.leases().forEach(it -> leasesOf(resource).put(it.value().workerId(), it));
        snapshot.mark().ifPresent(it -> marks.put(resource, it));
        if (!reuseVersions) {
            versionFloor += VERSION_BUMP;
        }
    }

    public synchronized void deleteAll(ResourceKey resource) {
        deleteDeclaration(resource);
        deleteLedger(resource);
        leases.remove(resource);
        deleteMark(resource);
    }

    public synchronized void deleteMark(ResourceKey resource) {
        marks.remove(resource);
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
    public synchronized void annotate(ResourceKey resource, Declaration read, Declaration next) {
        require(read.equals(declarations.get(resource)), resource);
        write(resource, next.withSpec(read.spec()), read.uid(), read.createdAtMs());
    }

    @Override
    public synchronized Optional<Stored<Optional<Mark>>> mark(ResourceKey resource) {
        return Optional.ofNullable(marks.get(resource));
    }

    @Override
    public synchronized void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next) {
        // Through its text, as in a cluster.
        Optional<Mark> value = Mark.parse(next.format());
        read.ifPresentOrElse(it -> update(marks, resource, it, value), () -> create(marks, resource, value));
    }

    @Override
    public List<LeaderLease> leaderLeases() {
        return leaders.get();
    }

    @Override
    public synchronized Set<ResourceKey> servedAny(String namespace, Set<String> names) {
        return ledgers.keySet().stream()
                .filter(it -> it.namespace().equals(namespace))
                .filter(it -> !Collections.disjoint(
                        names, NameHandover.served(it, ledgers.get(it).value()).keySet()))
                .collect(Collectors.toSet());
    }

    @Override
    public synchronized Collection<Ledger> cachedLedgers() {
        return ledgers.values().stream().map(Stored::value).toList();
    }

    @Override
    public boolean confirmsNewPools() {
        return confirmsNewPools;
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

    private void write(ResourceKey resource, Declaration value, String uid, long createdAtMs) {
        declarations.put(
                resource,
                new Declaration(
                        value.kind(),
                        uid,
                        next(),
                        createdAtMs,
                        value.spec(),
                        value.stamp(),
                        value.mark(),
                        value.requests()));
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
