package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.HistoryGap;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;
import java.util.Set;

/** Decides the next write that brings a ledger, its resource and its marks into agreement. It reads and writes nothing. */
final class LedgerPlanner {
    sealed interface Step {}

    record Create(Ledger ledger) implements Step {}

    record Update(Ledger next) implements Step {}

    record Annotate(Declaration read, Declaration next) implements Step {}

    record WriteMark(Mark next) implements Step {}

    private final LedgerSnapshot snapshot;
    private final LedgerEvidence evidence;
    private final HeartbeatPolicy heartbeats;
    private final long nowMs;

    LedgerPlanner(LedgerSnapshot snapshot) {
        this.snapshot = snapshot;
        this.evidence = snapshot.evidence();
        this.heartbeats = snapshot.heartbeats();
        this.nowMs = snapshot.nowMs();
    }

    /** Returns the next write, or empty once the ledger, its resource and its marks agree. */
    Optional<Step> nextStep() {
        if (snapshot.ledger().isEmpty()) {
            return snapshot.settings().map(settings -> new Create(blank(settings)));
        }
        Ledger current = current();
        if (current.isBlank() && snapshot.settings().isEmpty()) {
            return Optional.empty(); // Only a resource can show whether a blank ledger replaces another.
        }
        if (heartbeats.isAhead(current, nowMs)) {
            return update(heartbeats.catchingUp(current, snapshot.clockMs()));
        }
        // The order matters. The need to recover is written down first, since later steps overwrite its evidence: the
        // marks, and the ledger's UID in the resource's annotation.
        return update(flagForRecovery(current))
                .or(this::dismissOldConfirmation)
                .or(() -> markFirst(recoverOrFollow(current)))
                .or(this::dismissRequests);
    }

    /** A new ledger grants nothing. Creating one is not a compare-and-swap, since it may have existed before. */
    private Ledger blank(Settings settings) {
        Allocation allocation = AllocationRules.initial(settings, nowMs, heartbeats);
        return new Ledger(
                "", false, false, nowMs, Ledger.RecoveryCause.None, Optional.empty(), allocation, LedgerNotes.NONE);
    }

    /**
     * Returns the ledger with every sign of lost history written into it, or unchanged if there is none. It is a
     * replacement if its UID has changed, or if the resource, a mark or a Lease shows an earlier ledger. It may come
     * from a snapshot if its heartbeat is old, or a mark is ahead of it.
     */
    private Ledger flagForRecovery(Ledger current) {
        Ledger next = current;
        boolean copied = !current.isBlank() && !current.recordedUid().equals(uid());
        boolean stampedByAnother = snapshot.owner()
                .flatMap(Declaration::stamp)
                .filter(stamp -> !stamp.equals(uid()))
                .isPresent();
        boolean marked = !snapshot.foreignMarks().isEmpty()
                || evidence.markObject()
                        .filter(it -> it.value().isEmpty() && current.isBlank())
                        .isPresent();
        if (copied || stampedByAnother || marked || evidence.orphanCeilingMs().isPresent()) {
            next = LostHistoryDetector.flagForRecovery(
                    current.isBlank() ? current.withAllocation(worstCase()) : current,
                    HistoryGap.Cause.Replacement,
                    nowMs);
        } else if (current.recoveryCause() == Ledger.RecoveryCause.None && heartbeats.isStale(current, nowMs)) {
            // A blank ledger's settings may be outdated, and the flag freezes them, so it takes the spec's first.
            next = LostHistoryDetector.flagForRecovery(
                    current.isBlank() ? new SpecApplier(snapshot).begin(current).withRecordedUid(uid()) : current,
                    HistoryGap.Cause.Outage,
                    nowMs);
        } else if (current.isAfterOutage() && evidence.outage() == LedgerEvidence.Outage.Unproven) {
            next = LostHistoryDetector.flagForRecovery(current, HistoryGap.Cause.Rewind, nowMs);
        }
        for (Mark widest : snapshot.foreignMarks()) {
            next = LostHistoryDetector.applyWidestMark(next, widest, nowMs);
        }
        for (Mark seen : evidence.seen()) {
            next = LostHistoryDetector.applySeenMark(next, uid(), seen, nowMs);
        }
        return next.recoveryCause() == Ledger.RecoveryCause.None
                ? current
                : snapshot.recovery(next)
                        .withSpecBoundRecorded(snapshot.pendingFloor())
                        .withRecordedUid(uid());
    }

    /** The most that a lost ledger can have allowed under this spec, since its mark was made or, with no mark, ever. */
    private Allocation worstCase() {
        Settings settings = snapshot.settings().orElseThrow();
        if (settings instanceof GeneratorSettings generator) {
            return new WorkerAllocation(
                    generator, Math.max(nowMs, evidence.orphanCeilingMs().orElse(0)), nowMs, Set.of());
        }
        PoolSettings pool = (PoolSettings) settings;
        long sinceMs = snapshot.foreignMarks().stream()
                .mapToLong(mark -> mark.bound().atMs())
                .min()
                .orElse(0);
        return pool.start().isEmpty()
                ? AllocationRules.initial(pool, nowMs, heartbeats)
                : RangeAllocation.startingAt(
                        pool, pool.start().getAsLong(), Math.max(RangeAllocation.ORIGIN_MS, Math.min(nowMs, sinceMs)));
    }

    private Ledger recoverOrFollow(Ledger current) {
        Ledger recovered = recover(current);
        return recovered.equals(current)
                ? new SpecApplier(snapshot).follow(current).withRecordedUid(uid())
                : recovered;
    }

    private Ledger recover(Ledger current) {
        if (current.recoveryCause() == Ledger.RecoveryCause.None) {
            return current;
        }
        LedgerRecovery recovery = snapshot.recovery(current);
        Optional<RecoveryRequest> request =
                snapshot.owner().flatMap(it -> it.requests().recovery()).filter(it -> recovery.isValidFor(it, uid()));
        // After a mere outage the ledger resumes with no skip, unless skipping is free and so needs no proof.
        boolean resumes = request.isEmpty() && current.isAfterOutage() && !recovery.isFree();
        boolean awaitsProof = resumes && evidence.outage() != LedgerEvidence.Outage.Proven;
        boolean awaitsPerson = !resumes && request.isEmpty() && !recovery.isAutomatic();
        if (awaitsProof || awaitsPerson) {
            return current;
        }
        // A recovery is written only over a fresh heartbeat. If it were a single write, a delayed one could land on the
        // same snapshot after a second restore, and make that snapshot look current.
        if (!heartbeats.isWithinStep(current, nowMs)) {
            return current.withHeartbeatAtLeast(nowMs);
        }
        return resumes ? recovery.resume() : new SpecApplier(snapshot).takeNamesAndFloor(recovery.apply(request));
    }

    /**
     * Writes the widest mark to the ConfigMap and to the resource before the ledger itself, since the ledger may be
     * lost the moment after it is written.
     */
    private Optional<Step> markFirst(Ledger next) {
        WidestMarkPolicy rule = new WidestMarkPolicy(uid(), current(), next, snapshot.clockMs(), heartbeats);
        return rule.replacing(evidence.widest())
                .<Step>map(WriteMark::new)
                .or(() -> snapshot.owner()
                        .flatMap(owner -> annotate(
                                owner,
                                owner.withStamp(
                                        uid(), rule.replacing(owner.mark()).or(owner::mark)))))
                .or(() -> update(next));
    }

    /**
     * Removes a confirmation that is older than its ledger. It may come from a snapshot, and have started the pool once
     * before.
     */
    private Optional<Step> dismissOldConfirmation() {
        return snapshot.owner()
                .filter(owner ->
                        owner.requests().start().isPresent() && !owner.stamp().equals(Optional.of(uid())))
                .filter(owner -> snapshot.clockMs() - owner.createdAtMs() > HeartbeatPolicy.STALE_AFTER_MS)
                .flatMap(owner -> annotate(
                        owner,
                        owner.withRequests(
                                new Declaration.Requests(owner.requests().recovery(), Optional.empty()))));
    }

    /**
     * Removes the requests from the resource, since each has been acted on by now or never will be. Only a confirmation
     * is kept, while the ledger waits after an outage.
     */
    private Optional<Step> dismissRequests() {
        return snapshot.owner()
                .flatMap(owner -> annotate(
                        owner,
                        owner.withRequests(new Declaration.Requests(
                                Optional.empty(),
                                owner.requests().start().filter(it -> current().isAfterOutage())))));
    }

    private static Optional<Step> annotate(Declaration read, Declaration next) {
        return next.equals(read) ? Optional.empty() : Optional.of(new Annotate(read, next));
    }

    private Optional<Step> update(Ledger next) {
        return next.equals(current()) ? Optional.empty() : Optional.of(new Update(next));
    }

    private Ledger current() {
        return snapshot.ledger().orElseThrow().value();
    }

    private String uid() {
        return snapshot.ledger().orElseThrow().uid();
    }
}
