package dev.firn.operator.cache;

import static java.util.Objects.requireNonNullElseGet;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerEvidence;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.ledger.NameHandover;
import dev.firn.granter.ledger.NameRegistry;
import dev.firn.granter.ledger.SharedNameLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.NameClaim;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * This replica's copy of Firn's objects, grouped by resource. The informers fill it, so it may lag. It therefore serves
 * statuses, name lookups, metrics and the timing of heartbeats, but no grant is ever made from it. Thread-safe.
 */
public final class ClusterCache {
    private static final long LOAD_TIMEOUT_SECONDS = 120;

    /** Everything that is cached for one resource key. The two kinds share keys, so it may have two declarations. */
    private static final class Entry {
        final Map<Kind, Declaration> declarations = new EnumMap<>(Kind.class);
        final Map<Integer, Stored<WorkerLease>> leases = new HashMap<>();
        Optional<Stored<Ledger>> ledger = Optional.empty();
        Optional<Mark> mark = Optional.empty();

        boolean isEmpty() {
            return declarations.isEmpty() && leases.isEmpty() && ledger.isEmpty() && mark.isEmpty();
        }
    }

    private final Map<ResourceKey, Entry> entries = new HashMap<>();
    private final NameRegistry names = new NameRegistry();
    private final ServedNameIndex served = new ServedNameIndex();
    private final List<Consumer<ResourceKey>> listeners = new CopyOnWriteArrayList<>();
    private final CountDownLatch loaded = new CountDownLatch(1);

    /** Records that every informer has finished its first list. */
    public void markLoaded() {
        loaded.countDown();
    }

    /**
     * Waits for {@link #markLoaded}. The SDK starts each controller when its own informers are ready. Until the others
     * are ready too, a resource that is not cached yet would look deleted, and its names would look free.
     */
    public void awaitLoaded() throws InterruptedException {
        if (!loaded.await(LOAD_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
            throw new StoreException("the informers have not listed every object yet", null);
        }
    }

    /**
     * Adds a listener for each change that may alter a resource's status. A grant to an existing holder is no such
     * change. The listener runs on an informer's thread, so it must not block.
     */
    public void onChange(Consumer<ResourceKey> listener) {
        listeners.add(listener);
    }

    /** Returns the key of every resource of which any object is cached. */
    public synchronized Set<ResourceKey> resources() {
        return Set.copyOf(entries.keySet());
    }

    public synchronized List<Ledger> ledgers() {
        return entries.values().stream()
                .flatMap(entry -> entry.ledger.stream())
                .map(Stored::value)
                .toList();
    }

    public synchronized Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return entry(resource).ledger;
    }

    public synchronized List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return List.copyOf(entry(resource).leases.values());
    }

    public synchronized List<Declaration> declarations(ResourceKey resource) {
        return List.copyOf(entry(resource).declarations.values());
    }

    /** Returns whether an IdGenerator or a SegmentPool with this key exists. */
    public synchronized boolean exists(ResourceKey resource) {
        return !entry(resource).declarations.isEmpty();
    }

    /** Returns the mark that the resource's ConfigMap holds. */
    public synchronized Optional<Mark> mark(ResourceKey resource) {
        return entry(resource).mark;
    }

    /** Returns the other ledgers that have served one of the names that the resource would have with these settings. */
    public synchronized List<SharedNameLedger> sharedNameLedgers(ResourceKey resource, Settings settings) {
        return servedAny(resource.namespace(), NameHandover.names(resource, settings)).stream()
                .filter(other -> !other.equals(resource))
                .sorted(Comparator.comparing(ResourceKey::name))
                .map(other ->
                        new SharedNameLedger(other, exists(other), ledger(other).orElseThrow()))
                .toList();
    }

    /** Returns the resources whose ledgers have ever served one of the names. */
    public synchronized Set<ResourceKey> servedAny(String namespace, Set<String> wanted) {
        return served.servedAny(namespace, wanted);
    }

    /** Returns the declaration, with its spec made invalid if another resource owns one of its names. */
    public synchronized Declaration withNamesChecked(ResourceKey resource, Declaration declaration) {
        return names.findConflict(resource, declaration)
                .map(conflict -> declaration.withSpec(new Declaration.Invalid(conflict.refusal())))
                .orElse(declaration);
    }

    /** Resolves a name or an alias. The reply is a {@link Reply.Found} or a {@link Refusal}. */
    public synchronized Reply lookUp(String namespace, String name) {
        List<NameClaim> claims = names.claims(namespace, name);
        Reply reply = NameClaim.resolve(
                namespace,
                name,
                claims,
                resource -> ledger(resource).orElseThrow().value().floor());
        if (reply instanceof Refusal unknown && unknown.is(Reason.UnknownName)) {
            // A resource may want the name and be held. Its refusal then tells the user what to do.
            return claims.stream()
                    .map(NameClaim::resource)
                    .sorted(Comparator.comparing(ResourceKey::name))
                    .flatMap(resource -> refusalIfHeld(resource).stream())
                    .findFirst()
                    .orElse(unknown);
        }
        return reply;
    }

    void putDeclaration(ResourceKey resource, Kind kind, Optional<Declaration> declaration) {
        change(
                resource,
                entry -> declaration.ifPresentOrElse(
                        it -> entry.declarations.put(kind, it), () -> entry.declarations.remove(kind)),
                entry -> Set.copyOf(entry.declarations.keySet()));
    }

    void putLedger(ResourceKey resource, Optional<Stored<Ledger>> ledger) {
        change(
                resource,
                entry -> {
                    entry.ledger = ledger;
                    served.put(resource, ledger.map(Stored::value));
                },
                entry -> entry.ledger.map(ClusterCache::statusFields));
    }

    void putMark(ResourceKey resource, Optional<Mark> mark) {
        change(resource, entry -> entry.mark = mark, entry -> entry.mark);
    }

    void putLease(ResourceKey resource, int workerId, Optional<Stored<WorkerLease>> lease) {
        change(
                resource,
                entry -> lease.ifPresentOrElse(
                        it -> entry.leases.put(workerId, it), () -> entry.leases.remove(workerId)),
                entry -> Optional.ofNullable(entry.leases.get(workerId))
                        .flatMap(it -> it.value().holder()));
    }

    /** Applies an edit. Listeners hear of the resource only if the edit changes what {@code significant} returns. */
    private void change(ResourceKey resource, Consumer<Entry> edit, Function<Entry, Object> significant) {
        Set<ResourceKey> affected = new HashSet<>();
        synchronized (this) {
            Entry entry = entries.computeIfAbsent(resource, key -> new Entry());
            Object before = significant.apply(entry);
            edit.accept(entry);
            if (!before.equals(significant.apply(entry))) {
                affected.add(resource);
            }
            affected.addAll(names.put(resource, entry.declarations.values(), entry.ledger.map(Stored::value)));
            if (entry.isEmpty()) {
                entries.remove(resource);
            }
        }
        affected.forEach(key -> listeners.forEach(listener -> listener.accept(key)));
    }

    private Optional<Refusal> refusalIfHeld(ResourceKey resource) {
        return ledger(resource)
                .filter(it -> it.value().isUnconfirmed() || it.value().recoveryCause() != Ledger.RecoveryCause.None)
                .flatMap(held -> new LedgerSnapshot(
                                resource,
                                Optional.of(held),
                                declarations(resource),
                                LedgerEvidence.cached(mark(resource), List.of()),
                                held.value().heartbeatMs(),
                                HeartbeatPolicy.CLUSTER)
                        .refusal());
    }

    private Entry entry(ResourceKey resource) {
        return requireNonNullElseGet(entries.get(resource), Entry::new);
    }

    /** Returns the parts of a ledger that a status reports at once. Its counter, heartbeat and ordering lease change too often. */
    private static List<?> statusFields(Stored<Ledger> stored) {
        Ledger ledger = stored.value();
        boolean spent = ledger.allocation() instanceof RangeAllocation ranges && ranges.isSpent();
        return List.of(
                stored.uid(),
                ledger.allocation().settings().kind(),
                ledger.declared(),
                ledger.frozen(),
                ledger.recoveryCause(),
                ledger.conflict(),
                ledger.notes().withOrderingLease(Optional.empty()),
                spent);
    }
}
