package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;

/** Copies a resource's spec into its ledger, and keeps the heartbeat going. */
record SpecApplier(LedgerSnapshot snapshot) {
    /** Returns the ledger as it should be now, which equals the one given if there is nothing to write. */
    Ledger follow(Ledger current) {
        boolean exists = snapshot.owner().isPresent();
        Optional<String> conflict = snapshot.conflict();
        // An invalid spec changes nothing: it neither starts nor stops a resource, nor lifts a conflict.
        boolean invalid = exists && snapshot.settings().isEmpty();
        if (current.recoveryCause() != Ledger.RecoveryCause.None) {
            // A ledger in doubt is never newly declared, since that write must also take its names over.
            return invalid ? current : current.withDeclaration(exists && current.declared(), conflict);
        }
        long nowMs = snapshot.nowMs();
        HeartbeatPolicy heartbeats = snapshot.heartbeats();
        Settings own = current.allocation().settings();
        Settings wanted = snapshot.settings().filter(it -> conflict.isEmpty()).orElse(own);
        Ledger next = current;
        if (!current.frozen() && (current.isBlank() || !wanted.equals(own))) {
            next = begin(current);
        } else if (!wanted.equals(own) || heartbeats.isHeartbeatDue(current, nowMs)) {
            next = current.withAllocation(
                    AllocationRules.adopt(current.allocation().accrue(nowMs), wanted));
        }
        if (!invalid) {
            next = confirm(next);
            next = takeNamesAndFloor(next.withDeclaration(exists && !next.isUnconfirmed(), conflict));
        }
        return next.equals(current) && !current.isBlank() && !heartbeats.isHeartbeatDue(current, nowMs)
                ? current
                : heartbeats.advance(next, nowMs);
    }

    /** Starts a ledger that has granted nothing afresh, with the spec's settings. */
    Ledger begin(Ledger unused) {
        HeartbeatPolicy heartbeats = snapshot.heartbeats();
        Settings wanted = snapshot.settings().orElseThrow();
        Allocation allocation =
                AllocationRules.initial(wanted, Math.max(snapshot.nowMs(), unused.heartbeatMs()), heartbeats);
        if (wanted instanceof GeneratorSettings generator) {
            // A restore may have taken an earlier generator of this name with it, whose pods still hold windows.
            long fenceMs = snapshot.evidence().lastRewindMs() + generator.leaseDurationMs() + heartbeats.marginMs();
            long earlierFenceMs = unused.allocation() instanceof WorkerAllocation earlier ? earlier.fenceMs() : 0;
            allocation =
                    AllocationRules.skipTo(allocation, Math.max(fenceMs, earlierFenceMs), snapshot.nowMs(), heartbeats);
        }
        boolean unconfirmed =
                snapshot.evidence().confirmsNewPools() && countsFromStart(wanted) && !isConfirmedFor(unused, wanted);
        return unused.withAllocation(allocation)
                .withDeclaration(unused.declared() && !unconfirmed, unused.conflict())
                .withNotes(unused.notes().withUnconfirmed(unconfirmed).withFloor(wanted.floor(), 0));
    }

    /**
     * Skips above the resources that had this ledger's names before, and raises the floor below which holders drop
     * their IDs.
     */
    Ledger takeNamesAndFloor(Ledger ledger) {
        Settings own = ledger.allocation().settings();
        if (!ledger.declared() || !snapshot.settings().equals(Optional.of(own))) {
            return ledger;
        }
        NameHandover handover = snapshot.nameHandover(own);
        // A gateway may still be issuing under the ordering lease of the pool that had a name before.
        Ledger named = ledger.withNotes(ledger.notes()
                .withNames(handover.turns())
                .withOrderingLease(ledger.notes().orderingLease().filter(lease -> handover.floor() == 0)));
        return raiseFloor(handover.floor() > 0 ? skipTo(named, handover.floor()) : named, own.floor());
    }

    private Ledger confirm(Ledger ledger) {
        Optional<StartConfirmation> confirmation = snapshot.owner()
                .flatMap(Declaration::confirmation)
                .filter(it -> it.above().stream()
                        .allMatch(id -> DatedLedger.of(ledger)
                                .flatMap(dated -> dated.validateFloor(id, snapshot.nowMs()))
                                .isEmpty()));
        Ledger next = ledger;
        long above = confirmation.map(it -> it.above().orElse(0)).orElse(0L);
        if (above > ledger.notes().floor()
                && countsFromStart(ledger.allocation().settings())) {
            next = skipTo(ledger, above);
            next = next.withNotes(next.notes()
                    .withReviewedAt(snapshot.nowMs() + snapshot.heartbeats().marginMs()));
        }
        boolean waits = ledger.isUnconfirmed()
                && confirmation.isEmpty()
                && snapshot.evidence().confirmsNewPools();
        return next.withNotes(next.notes().withUnconfirmed(waits));
    }

    /** Skips to the floor and freezes the ledger, which would otherwise begin afresh at the next change of its spec. */
    private Ledger skipTo(Ledger ledger, long floor) {
        // In a dated pool the floor itself does the skipping. The counter only has to count what was skipped.
        long counter = DatedLedger.of(ledger)
                .map(dated ->
                        ledger.allocation().highWaterMark() + dated.period().numberOf(floor))
                .orElse(floor);
        return raiseFloor(ledger, floor)
                .reserving(
                        AllocationRules.skipTo(ledger.allocation(), counter, snapshot.nowMs(), snapshot.heartbeats()));
    }

    private Ledger raiseFloor(Ledger ledger, long floor) {
        LedgerNotes notes = ledger.notes();
        return floor > notes.floor()
                ? ledger.withNotes(notes.withFloor(floor, ledger.frozen() ? snapshot.clockMs() : 0))
                : ledger;
    }

    /** A confirmation holds for the {@code start} that it was given for, and for any higher one. */
    private static boolean isConfirmedFor(Ledger ledger, Settings wanted) {
        Settings own = ledger.allocation().settings();
        return !ledger.isBlank() && !ledger.isUnconfirmed() && countsFromStart(own) && wanted.floor() >= own.floor();
    }

    private static boolean countsFromStart(Settings settings) {
        return settings instanceof PoolSettings pool && pool.countsFromStart();
    }
}
