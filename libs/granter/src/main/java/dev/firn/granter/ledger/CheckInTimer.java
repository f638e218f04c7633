package dev.firn.granter.ledger;

import dev.firn.granter.store.HistoryGap;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.PoolSettings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Times the wait after an outage of the operator. Etcd's data may have been swapped beneath a running control plane,
 * and only a holder's receipt can show that. So nothing is granted until every running holder has had time to check in.
 * Thread-safe.
 */
final class CheckInTimer {
    /**
     * The short wait. Holders that have been failing retry within 5 s, and the rest is for the Service to find this
     * replica.
     */
    private static final long RETRY_WAIT_MS = 15_000;

    /**
     * A holder whose receipt is this old has been failing for a whole check-in period. So has every other holder, and
     * the short wait is enough.
     */
    private static final long OVERDUE_MS = 180_000;

    private record Wait(HistoryGap gap, long sinceMs, boolean overdue) {}

    private final Map<ResourceKey, Wait> waits = new ConcurrentHashMap<>();

    /** The latest span in which no pod reached this replica for longer than holders go between requests. */
    private long silentFromMs = Long.MAX_VALUE;

    private long silentUntilMs;
    private long lastPodAtMs;

    /**
     * Takes the time of each read of a ledger. The first begins a silent span, since a new replica has heard no pod.
     */
    synchronized void noteRead(long clockMs) {
        silentFromMs = Math.min(silentFromMs, clockMs);
    }

    synchronized void notePod(long clockMs) {
        if (clockMs - lastPodAtMs > Request.CheckIn.HEARD_WITHIN_MS) {
            silentFromMs = lastPodAtMs == 0 ? silentFromMs : lastPodAtMs;
            silentUntilMs = clockMs;
        }
        lastPodAtMs = clockMs;
    }

    /**
     * Whether the ledger resumed while no pod was reaching this replica, and the first pod has only just come. Holders
     * may have been cut off until now, so they get time for one more retry.
     */
    synchronized boolean resumedWithoutHolders(Ledger ledger, long clockMs) {
        HistoryGap gap = ledger.gap();
        boolean skipped = ledger.allocation().settings() instanceof PoolSettings pool && !pool.countsFromStart();
        return gap.cause() == HistoryGap.Cause.Outage
                && !skipped
                && gap.untilMs() >= silentFromMs
                && clockMs >= silentUntilMs
                && clockMs - silentUntilMs < RETRY_WAIT_MS;
    }

    /** Whether holders have had time to check in. The wait begins when this replica first sees the ledger's gap. */
    boolean isOver(ResourceKey resource, Ledger ledger, List<Mark> holders, long clockMs) {
        if (!ledger.isAfterOutage()) {
            waits.remove(resource);
            return false;
        }
        boolean overdue = holders.stream().anyMatch(mark -> ledger.timeAt(clockMs) - mark.heartbeatMs() > OVERDUE_MS);
        Wait wait = waits.merge(
                resource,
                new Wait(ledger.gap(), clockMs, overdue),
                (was, is) -> was.gap.fromMs() == is.gap.fromMs() && was.sinceMs <= clockMs
                        ? new Wait(was.gap, was.sinceMs, was.overdue || overdue)
                        : is);
        return clockMs - wait.sinceMs >= (wait.overdue ? RETRY_WAIT_MS : Request.CheckIn.HEARD_WITHIN_MS);
    }
}
