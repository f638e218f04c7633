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
 * Times the wait after an outage. Etcd may have been swapped beneath a running control plane, which only a holder can
 * show, so no grant is made until every running holder has had time to check in. Thread-safe.
 */
final class CheckInTimer {
    /** Holders that have been failing for a while retry within 5 s. The rest is for the Service to find this replica. */
    private static final long RETRY_WAIT_MS = 15_000;

    /** A holder with a mark this old has been failing for a whole period, so every other holder is due as well. */
    private static final long OVERDUE_MS = 180_000;

    private record Wait(HistoryGap gap, long sinceMs, boolean overdue) {}

    private final Map<ResourceKey, Wait> waits = new ConcurrentHashMap<>();

    /** The latest time in which no pod reached this replica for longer than holders go between requests. */
    private long silentFromMs = Long.MAX_VALUE;

    private long silentUntilMs;
    private long lastPodAtMs;

    /** Call it with the time of each read. A replica has heard from no pod when it starts. */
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
     * Whether the ledger went on while no pod was reaching this replica, and the first has only just come. Holders may have
     * been cut off until now, so they get time for one more retry.
     */
    synchronized boolean wentOnUnheard(Ledger ledger, long clockMs) {
        HistoryGap gap = ledger.gap();
        boolean skipped = ledger.allocation().settings() instanceof PoolSettings pool && !pool.countsFromStart();
        return gap.cause() == HistoryGap.Cause.Outage
                && !skipped
                && gap.untilMs() >= silentFromMs
                && clockMs >= silentUntilMs
                && clockMs - silentUntilMs < RETRY_WAIT_MS;
    }

    /** Whether the wait is over. It begins when this replica first sees the ledger's gap. */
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
