package dev.firn.operator.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerEvidence;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.ledger.NameHandover;
import dev.firn.granter.ledger.SharedNameLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.NameClaim;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * This replica's copy of Firn's objects. It may lag, so it serves status, names and timing, and never a grant.
 * Thread-safe.
 */
public final class Mirror {
    private record Name(String namespace, String name) {}

    /** All that is known under one resource's name. */
    private static final class Entry {
        final Map<Kind, Declaration> declarations = new EnumMap<>(Kind.class);
        final Map<Integer, Stored<WorkerLease>> leases = new HashMap<>();
        Optional<Stored<Ledger>> ledger = Optional.empty();
        Optional<Mark> mark = Optional.empty();
        Set<Name> names = Set.of();
    }

    private final Map<ResourceKey, Entry> entries = new HashMap<>();
    private final Map<Name, Set<ResourceKey>> claimants = new HashMap<>();
    private final ServedNames served = new ServedNames();
    private final List<Consumer<ResourceKey>> listeners = new CopyOnWriteArrayList<>();

    /** Told of each change that may alter a resource's status, but not of each grant. It must not block. */
    public void onChange(Consumer<ResourceKey> listener) {
        listeners.add(listener);
    }

    public synchronized Map<ResourceKey, Stored<Ledger>> ledgers() {
        Map<ResourceKey, Stored<Ledger>> ledgers = new HashMap<>();
        entries.forEach((resource, entry) -> entry.ledger.ifPresent(ledger -> ledgers.put(resource, ledger)));
        return ledgers;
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

    /** The widest, from its ConfigMap. */
    public synchronized Optional<Mark> mark(ResourceKey resource) {
        return entry(resource).mark;
    }

    /** The other ledgers that have served one of the names that the resource would have with these settings. */
    public synchronized List<SharedNameLedger> sharedNameLedgers(ResourceKey resource, Settings settings) {
        return servedAny(resource.namespace(), NameHandover.names(resource, settings)).stream()
                .filter(other -> !other.equals(resource))
                .sorted(Comparator.comparing(ResourceKey::name))
                .map(other -> new SharedNameLedger(
                        other,
                        !entry(other).declarations.isEmpty(),
                        entry(other).ledger.orElseThrow()))
                .toList();
    }

    synchronized Set<ResourceKey> servedAny(String namespace, Set<String> names) {
        return served.servedAny(namespace, names);
    }

    /** Every resource that has a declaration or a ledger. */
    synchronized Set<ResourceKey> resources() {
        return Set.copyOf(entries.keySet());
    }

    /** The declaration, made invalid if another resource has one of its names. */
    public synchronized Declaration withNamesChecked(ResourceKey resource, Declaration declaration) {
        return names(resource, declaration.settings())
                .flatMap(name -> {
                    List<NameClaim> claims = new ArrayList<>(claims(name));
                    claims.add(new NameClaim(resource, declaration.createdAtMs(), false));
                    return NameClaim.objection(name.name, resource, claims).stream();
                })
                .findFirst()
                .map(taken -> declaration.withSpec(new Declaration.Invalid(taken)))
                .orElse(declaration);
    }

    /** {@link Reply.Found}, or a refusal. */
    public synchronized Reply lookUp(String namespace, String name) {
        Reply reply = NameClaim.resolve(
                namespace,
                name,
                claims(new Name(namespace, name)),
                resource -> entry(resource).ledger.orElseThrow().value().floor());
        return reply instanceof Refusal unknown && unknown.is(Reason.UnknownName)
                ? holdOn(new Name(namespace, name)).orElse(unknown)
                : reply;
    }

    /** Why a resource that is declared with this name has yet to serve it, if it is held. */
    private Optional<Refusal> holdOn(Name name) {
        return claims(name).stream()
                .map(NameClaim::resource)
                .sorted(Comparator.comparing(ResourceKey::name))
                .flatMap(resource -> ledger(resource)
                        .filter(it ->
                                it.value().isUnconfirmed() || it.value().recoveryCause() != Ledger.RecoveryCause.None)
                        .flatMap(held -> new LedgerSnapshot(
                                        resource,
                                        Optional.of(held),
                                        declarations(resource),
                                        LedgerEvidence.cached(mark(resource), List.of()),
                                        held.value().heartbeatMs(),
                                        HeartbeatPolicy.CLUSTER)
                                .refusal())
                        .stream())
                .findFirst();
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
                entry -> entry.ledger.map(Mirror::standing));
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

    private void change(ResourceKey resource, Consumer<Entry> edit, Function<Entry, Object> significant) {
        Set<ResourceKey> affected = new HashSet<>();
        synchronized (this) {
            Entry entry = entries.computeIfAbsent(resource, key -> new Entry());
            Object before = significant.apply(entry);
            edit.accept(entry);
            if (!before.equals(significant.apply(entry))) {
                affected.add(resource);
            }
            affected.addAll(reindex(resource, entry));
            if (entry.declarations.isEmpty()
                    && entry.ledger.isEmpty()
                    && entry.leases.isEmpty()
                    && entry.mark.isEmpty()) {
                entries.remove(resource);
            }
        }
        affected.forEach(key -> listeners.forEach(listener -> listener.accept(key)));
    }

    /** Returns the resources that claim a name which this one has given up. */
    private Set<ResourceKey> reindex(ResourceKey resource, Entry entry) {
        Set<Name> names = Stream.concat(
                        entry.declarations.values().stream().flatMap(it -> names(resource, it.settings())),
                        adopted(resource))
                .collect(Collectors.toSet());
        Set<ResourceKey> rivals = new HashSet<>();
        for (Name name : entry.names) {
            if (!names.contains(name)) {
                Set<ResourceKey> rest = requireNonNull(claimants.get(name));
                rest.remove(resource);
                rivals.addAll(rest);
                claimants.remove(name, Set.of());
            }
        }
        names.forEach(
                name -> claimants.computeIfAbsent(name, key -> new HashSet<>()).add(resource));
        entry.names = names;
        return rivals;
    }

    private List<NameClaim> claims(Name name) {
        return claimants.getOrDefault(name, Set.of()).stream()
                .flatMap(resource -> entry(resource).declarations.values().stream()
                        .map(it -> new NameClaim(
                                resource, it.createdAtMs(), adopted(resource).anyMatch(name::equals))))
                .toList();
    }

    private Stream<Name> adopted(ResourceKey resource) {
        return entry(resource).ledger.map(Stored::value).filter(Ledger::declared).stream()
                .flatMap(ledger ->
                        names(resource, Optional.of(ledger.allocation().settings())));
    }

    private Entry entry(ResourceKey resource) {
        return requireNonNullElseGet(entries.get(resource), Entry::new);
    }

    private static Stream<Name> names(ResourceKey resource, Optional<Settings> settings) {
        return settings.map(it -> NameHandover.names(resource, it)).orElse(Set.of(resource.name())).stream()
                .map(name -> new Name(resource.namespace(), name));
    }

    private static List<?> standing(Stored<Ledger> stored) {
        Ledger ledger = stored.value();
        boolean spent = ledger.allocation() instanceof RangeAllocation ranges && ranges.isSpent();
        return List.of(
                stored.uid(),
                ledger.declared(),
                ledger.frozen(),
                ledger.recoveryCause(),
                ledger.conflict(),
                ledger.notes(),
                spent);
    }
}
