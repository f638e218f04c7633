package dev.firn.operator.reconcile;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.Ledger;

/**
 * What to do about one ledger now, and when to look at it again if it does not change.
 *
 * @param nextLookMs the delay until that next look
 */
record HeartbeatPlan(Action action, long nextLookMs) {
    /**
     * Replicas spread their heartbeats over this time, so that the others see one replica's write and skip their own.
     */
    static final long MAX_JITTER_MS = 3_500;

    private static final long RECHECK_MS = 5_000;

    enum Action {
        Wait,
        /** Write the heartbeat, which usually takes one read and one write. */
        Beat,
        /** Read the ledger and all evidence about it, and make whatever writes they call for. */
        Sync
    }

    static HeartbeatPlan of(Ledger ledger, boolean resourceExists, long clockMs, long jitterMs) {
        long nowMs = ledger.timeAt(clockMs);
        boolean mustStopGranting = ledger.declared() && !resourceExists;
        if (mustStopGranting || ledger.isAfterOutage() || HeartbeatPolicy.CLUSTER.isAhead(ledger, nowMs)) {
            return new HeartbeatPlan(Action.Sync, RECHECK_MS);
        }
        if (!HeartbeatPolicy.CLUSTER.isHeartbeatDue(ledger, nowMs - jitterMs)) {
            return new HeartbeatPlan(
                    Action.Wait, ledger.heartbeatMs() + HeartbeatPolicy.HEARTBEAT_DUE_MS + jitterMs - nowMs);
        }
        // A ledger that awaits recovery gets no heartbeat and so stays due. It is read once a period, and no more.
        boolean awaitsRecovery = ledger.recoveryCause() != Ledger.RecoveryCause.None;
        return new HeartbeatPlan(Action.Beat, awaitsRecovery ? HeartbeatPolicy.HEARTBEAT_DUE_MS : RECHECK_MS);
    }
}
