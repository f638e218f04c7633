package dev.firn.issuer.allocator;

import dev.firn.model.Clock;
import dev.firn.model.DemandEstimator;
import java.util.concurrent.TimeUnit;

/**
 * Decides how many of a pool's IDs a holder should keep, which is as many as it would draw in {@code bufferDuration}.
 * It goes by the higher of two rates: the average since the last grant, which follows a surge at once, and the recent
 * demand, which an idle spell before it cannot dilute.
 */
final class BufferTarget {
    /** A rate is averaged over at least this long, so that one quick burst is not taken for a lasting rate. */
    private static final long MIN_SPAN_MS = 1_000;

    /** Recent demand is that of a tenth of the buffer's duration. A short buffer is topped up once in such a period. */
    private static final int PERIODS_PER_BUFFER = 10;

    private final Clock clock;
    private long bufferDurationMs;
    private DemandEstimator demand;
    private long drawnSinceGrant;
    private long grantAtMonotonicMs;

    BufferTarget(Clock clock, long bufferDurationMs) {
        this.clock = clock;
        this.bufferDurationMs = bufferDurationMs;
        this.demand = new DemandEstimator(periodNs(), clock.monotonicNs());
        this.grantAtMonotonicMs = clock.monotonicMs();
    }

    long bufferDurationMs() {
        return bufferDurationMs;
    }

    void noteDrawn(long count) {
        long nowNs = clock.monotonicNs();
        drawnSinceGrant += count;
        demand.add(count, nowNs, nowNs);
    }

    void noteGrant(long grantedBufferDurationMs) {
        bufferDurationMs = grantedBufferDurationMs;
        drawnSinceGrant = 0;
        grantAtMonotonicMs = clock.monotonicMs();
        if (demand.windowNs() != periodNs()) {
            demand = new DemandEstimator(periodNs(), clock.monotonicNs());
        }
    }

    double wantedIds() {
        double idsPerMs = (double) drawnSinceGrant / Math.max(MIN_SPAN_MS, sinceGrantMs());
        return Math.max(idsPerMs, recentIdsPerMs()) * bufferDurationMs;
    }

    /** Whether the buffer is over a period short. Any grant, however small, puts this off for a period. */
    boolean isShort(long buffered) {
        return sinceGrantMs() >= periodMs() && isBelowDemand(buffered);
    }

    /** Whether this many IDs are over a period short of the recent demand. */
    boolean isBelowDemand(long ids) {
        return ids < recentIdsPerMs() * (bufferDurationMs - periodMs());
    }

    private double recentIdsPerMs() {
        return demand.recentIds(clock.monotonicNs()) / periodMs();
    }

    private long sinceGrantMs() {
        return clock.monotonicMs() - grantAtMonotonicMs;
    }

    long periodMs() {
        return Math.max(MIN_SPAN_MS, bufferDurationMs / PERIODS_PER_BUFFER);
    }

    private long periodNs() {
        return TimeUnit.MILLISECONDS.toNanos(periodMs());
    }
}
