package dev.firn.client;

/**
 * Estimates how many IDs were drawn in about the last 100 ms, as a count that decays exponentially. It decides how many
 * IDs to prefetch, and falls to zero soon after callers stop, since prefetched IDs expire. It is not thread-safe.
 */
final class RecentDemand {
    static final int MAX_IDS = 1 << 24;

    /**
     * The decay time. It is well within a snowflake's lifetime, so that a steady caller uses every ID fetched for it.
     */
    private static final double DECAY_NS = 100e6;

    private double ids;
    private long asOfNs;

    RecentDemand(long nowNs) {
        this.asOfNs = nowNs;
    }

    /**
     * Counts IDs that were drawn since {@code fromNs}. The longer that took, the less they weigh, since fewer of them
     * are recent.
     */
    void add(int drawn, long fromNs, long nowNs) {
        ids = decayed(nowNs) + drawn * DECAY_NS / (DECAY_NS + (nowNs - fromNs));
        asOfNs = nowNs;
    }

    int recentIds(long nowNs) {
        return (int) Math.min(MAX_IDS, decayed(nowNs));
    }

    private double decayed(long nowNs) {
        return ids * Math.exp((asOfNs - nowNs) / DECAY_NS);
    }
}
