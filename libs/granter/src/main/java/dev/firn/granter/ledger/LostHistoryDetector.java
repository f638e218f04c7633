package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.HistoryGap;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.UpperBound;
import dev.firn.granter.store.WorkerAllocation;
import java.util.Collection;
import java.util.List;

/** Decides whether a mark shows grants that a ledger does not, and writes what it shows into the ledger. */
final class LostHistoryDetector {
    private LostHistoryDetector() {}

    /**
     * Stops the ledger's grants and records why, or records a graver cause. This is the first of a recovery's two
     * writes.
     */
    static Ledger flagForRecovery(Ledger ledger, HistoryGap.Cause cause, long nowMs) {
        boolean first = ledger.recoveryCause() == Ledger.RecoveryCause.None;
        HistoryGap gap = first
                ? new HistoryGap(
                        cause, ledger.recordedUid(), ledger.isBlank() ? 0 : ledger.heartbeatMs(), 0, UpperBound.ZERO)
                : ledger.gap().withCause(cause);
        Ledger flagged = ledger.withNotes(ledger.notes().withGap(gap))
                .withRecoveryCause(
                        gap.cause() == HistoryGap.Cause.Replacement
                                ? Ledger.RecoveryCause.Replaced
                                : Ledger.RecoveryCause.Rewound);
        return first ? flagged.withHeartbeatAtLeast(nowMs) : flagged;
    }

    /**
     * Compares the ledger with a mark that a replica or a holder had before the ledger was read. It flags the ledger if
     * the mark shows more, and otherwise returns it unchanged.
     */
    static Ledger applySeenMark(Ledger ledger, String uid, Mark seen, long nowMs) {
        HistoryGap gap = ledger.gap();
        boolean own = seen.ledgerUid().equals(uid);
        // The mark is from this ledger, or from the one that this is a copy of.
        boolean related = own || seen.ledgerUid().equals(gap.ledgerUid());
        // The mark shows a grant that the ledger does not. That always counts.
        boolean ahead = isSameKind(ledger, seen) && seen.highWaterMark() > ledger.reached();
        boolean newer = seen.heartbeatMs() > ledger.heartbeatMs();
        // The mark is from lost time, and any recovery since has not gone as far as the mark allows.
        boolean inGap = gap.contains(seen.heartbeatMs())
                && (gap.isOpen()
                        || seen.bound().at(gap.untilMs()) > ledger.allocation().lowWaterMark());
        // A person has since run firn recover or firn start --above, which accounts for all older marks.
        boolean reviewed = seen.heartbeatMs() <= ledger.notes().reviewedAtMs();
        boolean fromAnotherHistory = !related || newer || inGap;
        if (!ahead && (reviewed || !fromAnotherHistory)) {
            return ledger;
        }
        Ledger flagged = flagForRecovery(ledger, own ? HistoryGap.Cause.Rewind : HistoryGap.Cause.Replacement, nowMs);
        return covering(flagged, seen).withHeartbeatAtLeast(seen.heartbeatMs());
    }

    /**
     * Flags a ledger that replaces the one which left this mark, and records the mark's bound. A copy that was made
     * after the mark's last widening keeps its own bound, which is tighter.
     */
    static Ledger applyWidestMark(Ledger ledger, Mark widest, long nowMs) {
        Ledger flagged = flagForRecovery(ledger, HistoryGap.Cause.Replacement, nowMs);
        HistoryGap gap = flagged.gap();
        Ledger covered = widest.ledgerUid().equals(gap.ledgerUid()) && widest.heartbeatMs() < gap.fromMs()
                ? flagged
                : covering(flagged, widest);
        // The widest mark covers the pool's whole life, so no person need say where it may begin.
        return covered.withNotes(covered.notes().withUnconfirmed(false));
    }

    private static Ledger covering(Ledger flagged, Mark mark) {
        if (!isSameKind(flagged, mark)) {
            return flagged;
        }

        LedgerNotes notes = flagged.notes().withGap(flagged.gap().covering(mark.bound()));
        return flagged.withNotes(notes).withAllocation(reaching(flagged.allocation(), mark.highWaterMark()));
    }

    private static Allocation reaching(Allocation allocation, long highWaterMark) {
        if (highWaterMark <= allocation.highWaterMark()) {
            return allocation;
        }
        if (allocation instanceof WorkerAllocation workers) {
            return new WorkerAllocation(workers.settings(), highWaterMark, workers.fenceMs(), workers.usedWorkerIds());
        }
        RangeAllocation ranges = (RangeAllocation) allocation;
        return ranges.settings().sql().isPresent() ? ranges.skipTo(highWaterMark) : ranges.advanceTo(highWaterMark);
    }

    private static boolean isSameKind(Ledger ledger, Mark mark) {
        return ledger.allocation().settings().kind() == mark.kind();
    }

    /** The latest time at which any of these ledgers showed that the store may have gone back, or 0 if none has. */
    static long lastRewindMs(
            Collection<Ledger> ledgers, List<LeaderLease> leaders, long clockMs, HeartbeatPolicy heartbeats) {
        long lastMs = 0;
        for (Ledger read : ledgers) {
            // A blank ledger whose resource is gone gets no heartbeat, so its age shows nothing.
            boolean stale = !read.isBlank()
                    && read.recoveryCause() == Ledger.RecoveryCause.None
                    && heartbeats.isStale(read, read.timeAt(clockMs));
            Ledger ledger = stale ? flagForRecovery(read, HistoryGap.Cause.Outage, clockMs) : read;
            HistoryGap gap = ledger.gap();
            if (gap.cause() == HistoryGap.Cause.Rewind
                    || (ledger.isAfterOutage() && !stayedUp(ledger, leaders, clockMs, heartbeats))) {
                lastMs = Math.max(lastMs, Math.min(clockMs, gap.isOpen() ? ledger.heartbeatMs() : gap.untilMs()));
            }
        }
        return lastMs;
    }

    /** Whether the control plane has been up since the ledger's gap began, which rules out an ordinary etcd restore. */
    static boolean stayedUp(Ledger ledger, List<LeaderLease> leaders, long clockMs, HeartbeatPolicy heartbeats) {
        long fromMs = ledger.gap().fromMs();
        long fromClockMs = fromMs - Math.max(0, ledger.notes().catchUpAtMs() - fromMs);
        return leaders.stream().anyMatch(leader -> leader.provesUptime(fromClockMs, clockMs, heartbeats.marginMs()));
    }
}
