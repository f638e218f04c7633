package dev.firn.issuer.allocator;

import dev.firn.model.Clock;

/**
 * How fast a pod draws from a pool. It takes the higher of two rates: since the last grant, which reacts to a surge at
 * once, and over the last period, which an idle spell before it cannot dilute.
 */
final class DemandEstimator {
    /** A rate is averaged over at least this long, so that one quick burst is not taken for one. */
    private static final long MIN_SPAN_MS = 1_000;

    private static final int PERIODS_PER_BUFFER = 10;

    private final Clock clock;

    private long drawnSinceGrant;
    private long grantAtMonotonicMs;
    private long drawnInPeriod;
    private long periodFromMonotonicMs;
    private double lastPeriodIdsPerMs;
    private boolean grantedInPeriod;

    DemandEstimator(Clock clock) {
        this.clock = clock;
        this.grantAtMonotonicMs = clock.monotonicMs();
        this.periodFromMonotonicMs = grantAtMonotonicMs;
    }

    void drawn(long count) {
        drawnSinceGrant += count;
        drawnInPeriod += count;
    }

    void granted() {
        drawnSinceGrant = 0;
        grantAtMonotonicMs = clock.monotonicMs();
        grantedInPeriod = true;
    }

    /** How many IDs it would draw in this time. */
    double over(long durationMs) {
        long spanMs = Math.max(MIN_SPAN_MS, clock.monotonicMs() - grantAtMonotonicMs);
        return Math.max((double) drawnSinceGrant / spanMs, lastPeriodIdsPerMs) * durationMs;
    }

    /** Whether a buffer is over a period short. One grant quiets this for the period, however small that grant is. */
    boolean outruns(long buffered, long bufferDurationMs) {
        long periodMs = bufferDurationMs / PERIODS_PER_BUFFER;
        long nowMs = clock.monotonicMs();
        if (nowMs - periodFromMonotonicMs >= Math.max(MIN_SPAN_MS, periodMs)) {
            lastPeriodIdsPerMs = (double) drawnInPeriod / (nowMs - periodFromMonotonicMs);
            drawnInPeriod = 0;
            periodFromMonotonicMs = nowMs;
            grantedInPeriod = false;
        }
        return !grantedInPeriod && buffered < lastPeriodIdsPerMs * (bufferDurationMs - periodMs);
    }
}
