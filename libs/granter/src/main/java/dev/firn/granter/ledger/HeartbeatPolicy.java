package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;

/**
 * Decides when a ledger's heartbeat is due, and when it is old enough to suggest an etcd restore. The operator keeps
 * writing the time into each ledger, so a ledger from a snapshot shows the snapshot's age.
 *
 * <p>Any snapshot over 3 minutes old must be noticed. A write that was delayed across the restore can still land on the
 * snapshot, so those 3 minutes cover the staleness limit, one heartbeat step and two clocks' skew.
 *
 * @param restorable whether the store can be put back to a snapshot
 * @param marginMs how far apart two writers' clocks can be
 */
public record HeartbeatPolicy(boolean restorable, long marginMs) {
    public static final HeartbeatPolicy CLUSTER = new HeartbeatPolicy(true, 2 * SkewCheckedClock.MAX_SKEW_MS);

    /** For {@code firn dev}: one process with one clock, where a pause does not suggest a restore. */
    public static final HeartbeatPolicy LOCAL = new HeartbeatPolicy(false, 0);

    public static final long HEARTBEAT_DUE_MS = 25_000;
    public static final long HEARTBEAT_STEP_MS = 30_000;
    public static final long STALE_AFTER_MS = 135_000;

    public boolean isStale(Ledger ledger, long nowMs) {
        return restorable && nowMs - ledger.heartbeatMs() > STALE_AFTER_MS;
    }

    /** Whether the ledger was written at a later time than it is now, so that the clock must have stepped back. */
    public boolean isAhead(Ledger ledger, long nowMs) {
        return latestWriteMs(ledger) > nowMs + marginMs;
    }

    /**
     * Makes the ledger's time go on from its latest write, after the clock has stepped back. That time then runs at
     * half speed (see {@link Ledger#timeAt}), so the clock catches up after twice the step.
     */
    Ledger catchingUp(Ledger ledger, long clockMs) {
        return ledger.withNotes(ledger.notes().withCatchUpAt(2 * latestWriteMs(ledger) - clockMs));
    }

    /** When the ledger was last written. A recovery dates a pool's limit one margin ahead, so that is taken off. */
    private long latestWriteMs(Ledger ledger) {
        return Math.max(
                ledger.heartbeatMs(),
                ledger.allocation() instanceof RangeAllocation ranges ? ranges.limitAtMs() - marginMs : 0);
    }

    public boolean isHeartbeatDue(Ledger ledger, long nowMs) {
        return nowMs - ledger.heartbeatMs() >= HEARTBEAT_DUE_MS;
    }

    /** Whether one write may bring the heartbeat up to now. */
    public boolean isWithinStep(Ledger ledger, long nowMs) {
        return !restorable || nowMs - ledger.heartbeatMs() <= HEARTBEAT_STEP_MS;
    }

    /**
     * Moves the heartbeat towards now, by at most one step, so that a late write cannot make a snapshot look current.
     */
    public Ledger advance(Ledger ledger, long nowMs) {
        return ledger.withHeartbeatAtLeast(
                isWithinStep(ledger, nowMs) ? nowMs : ledger.heartbeatMs() + HEARTBEAT_STEP_MS);
    }
}
