package dev.firn.sidecar.keys;

import dev.firn.model.Clock;

/**
 * Limits a rate, and saves up at most one second of it. A request for more than that is let through when the bucket is
 * full, and leaves a debt, so that any batch can be drawn and the average still holds.
 */
final class TokenBucket {
    private final Clock clock;
    private int perSecond;
    private double tokens;
    private long filledAtNs;

    TokenBucket(Clock clock, int perSecond) {
        this.clock = clock;
        this.perSecond = perSecond;
        this.tokens = perSecond;
        this.filledAtNs = clock.monotonicNs();
    }

    void setRate(int newPerSecond) {
        fill();
        perSecond = newPerSecond;
    }

    /** How many whole tokens there are, up to this many. */
    int available(int max) {
        fill();
        return (int) Math.max(0, Math.min(max, tokens));
    }

    /** How long until this many may be taken. It is 0 if they may be now. */
    long waitMs(int count) {
        fill();
        return count == 0 ? 0 : (long) Math.ceil(Math.max(0, Math.min(count, perSecond) - tokens) * 1e3 / perSecond);
    }

    void take(int count) {
        tokens -= count;
    }

    void giveBack(int count) {
        tokens += count;
    }

    private void fill() {
        long nowNs = clock.monotonicNs();
        tokens = Math.min(perSecond, tokens + (nowNs - filledAtNs) * 1e-9 * perSecond);
        filledAtNs = nowNs;
    }
}
