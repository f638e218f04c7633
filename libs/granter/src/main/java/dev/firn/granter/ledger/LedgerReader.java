package dev.firn.granter.ledger;

import dev.firn.granter.store.ClusterContext;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Declarations;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a ledger and the evidence about it, in the order that makes the two comparable. Thread-safe. */
final class LedgerReader {
    /**
     * One read of a ledger.
     *
     * @param seen marks from before the read, so the ledger must show at least what they do
     */
    record Read(Optional<Stored<Ledger>> ledger, List<Mark> seen, long clockMs) {}

    private final Store store;
    private final Declarations declarations;
    private final ClusterContext context;
    private final ControlPlaneClock clock;
    private final HeartbeatPolicy heartbeats;
    private final RewindDetector detector;
    private final CheckInTimer checkIns;

    LedgerReader(
            Store store,
            Declarations declarations,
            ClusterContext context,
            ControlPlaneClock clock,
            HeartbeatPolicy heartbeats,
            RewindDetector detector,
            CheckInTimer checkIns) {
        this.checkIns = checkIns;
        this.store = store;
        this.declarations = declarations;
        this.context = context;
        this.clock = clock;
        this.heartbeats = heartbeats;
        this.detector = detector;
    }

    Read read(ResourceKey resource, List<Mark> holders) {
        Optional<Mark> remembered = detector.recall(resource);
        Optional<Stored<Ledger>> ledger = store.ledger(resource);
        long clockMs = clock.nowMs();
        checkIns.noteRead(clockMs);
        ledger.ifPresent(stored -> detector.note(resource, stored, clockMs));
        // A mark of another ledger is ignored, since a person may have deleted that ledger on purpose.
        Stream<Mark> own = remembered.stream()
                .filter(mark ->
                        ledger.filter(it -> it.uid().equals(mark.ledgerUid())).isPresent());
        return new Read(ledger, Stream.concat(own, holders.stream()).distinct().toList(), clockMs);
    }

    LedgerSnapshot readSnapshot(ResourceKey resource, List<Mark> holders, Optional<RowHandover> closedRow) {
        Read read = read(resource, holders);
        Optional<Ledger> ledger = read.ledger.map(Stored::value);
        List<Declaration> declared = declarations.read(resource);
        Optional<Stored<Optional<Mark>>> markObject = context.mark(resource);
        OptionalLong orphanCeilingMs = ledger.filter(Ledger::isBlank).isEmpty()
                ? OptionalLong.empty()
                : store.leases(resource).stream()
                        .mapToLong(lease -> lease.value().window().ceilingMs())
                        .max();
        List<SharedNameLedger> sharedNameLedgers = sharedNameLedgers(resource, declared);
        boolean unusedGenerator = ledger.filter(it -> !it.frozen()).isPresent()
                && declared.stream().anyMatch(it -> it.kind() == Kind.IdGenerator);
        List<LeaderLease> leaders =
                unusedGenerator || ledger.filter(Ledger::isAfterOutage).isPresent()
                        ? context.leaderLeases()
                        : List.of();
        long clockMs = clock.nowMs();
        LedgerEvidence evidence = new LedgerEvidence(
                read.seen,
                markObject,
                orphanCeilingMs,
                sharedNameLedgers,
                ledger.map(it -> outage(resource, it, leaders, holders, clockMs))
                        .orElse(LedgerEvidence.Outage.Unproven),
                unusedGenerator
                        ? LostHistoryDetector.lastRewindMs(context.cachedLedgers(), leaders, clockMs, heartbeats)
                        : 0,
                context.confirmsNewPools(),
                closedRow);
        return new LedgerSnapshot(resource, read.ledger, declared, evidence, clockMs, heartbeats);
    }

    private LedgerEvidence.Outage outage(
            ResourceKey resource, Ledger ledger, List<LeaderLease> leaders, List<Mark> holders, long clockMs) {
        boolean heardHolders = checkIns.isOver(resource, ledger, holders, clockMs);
        if (!LostHistoryDetector.stayedUp(ledger, leaders, clockMs, heartbeats)) {
            return LedgerEvidence.Outage.Unproven;
        }
        if (!heardHolders) {
            return LedgerEvidence.Outage.AwaitingHolders;
        }
        // All ledgers share one etcd, so a rewind that a holder showed in one is true of those with no holders too.
        return LostHistoryDetector.lastRewindMs(context.cachedLedgers(), leaders, clockMs, heartbeats)
                        > ledger.gap().fromMs()
                ? LedgerEvidence.Outage.Unproven
                : LedgerEvidence.Outage.Proven;
    }

    /**
     * Reads the other ledgers that have served one of this resource's names. Each resource is read before its ledger:
     * if it is absent and its ledger is then undeclared, it can grant nothing until it has seen this one.
     */
    private List<SharedNameLedger> sharedNameLedgers(ResourceKey resource, List<Declaration> declared) {
        Set<String> names = declared.stream()
                .flatMap(it -> it.settings().stream())
                .flatMap(settings -> NameHandover.names(resource, settings).stream())
                .collect(Collectors.toSet());
        return context.servedAny(resource.namespace(), names).stream()
                .filter(other -> !other.equals(resource))
                .sorted(Comparator.comparing(ResourceKey::name))
                .flatMap(other -> {
                    boolean exists = !declarations.read(other).isEmpty();
                    return store.ledger(other).map(ledger -> new SharedNameLedger(other, exists, ledger)).stream();
                })
                .toList();
    }
}
