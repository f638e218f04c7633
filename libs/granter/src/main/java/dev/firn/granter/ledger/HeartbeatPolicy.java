package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;

/**
 * What may happen to a store's past, and the heartbeat that shows it.
 *
 * <p>The promise is that any snapshot over 3 minutes old is noticed. A write that was delayed across the restore can
 * still land on it, so the 3 minutes must cover the staleness limit, one heartbeat step and two clocks' skew.
 *
 * @param restorable whether the store can be put back to a snapshot
 * @param marginMs how far apart two writers' clocks can be
 */
public record HeartbeatPolicy(boolean restorable, long marginMs) {
    public static final HeartbeatPolicy CLUSTER = new HeartbeatPolicy(true, 2 * SkewCheckedClock.MAX_SKEW_MS);

    /** One process with one clock, whose pauses mean nothing. */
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

    /** The ledger with its time going on from its latest write. */
    Ledger catchingUp(Ledger ledger, long clockMs) {
        return ledger.withNotes(ledger.notes().withCatchUpAt(2 * latestWriteMs(ledger) - clockMs));
    }

    /** A recovery dates a pool's limit one margin ahead. */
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

    public Ledger beat(Ledger ledger, long nowMs) {
        return ledger.withHeartbeat(isWithinStep(ledger, nowMs) ? nowMs : ledger.heartbeatMs() + HEARTBEAT_STEP_MS);
    }
}
