package dev.firn.client;

/** How many IDs were drawn in about the last tenth of a second. Not thread-safe. */
final class Demand {
    static final int MAX_IDS = 1 << 24;

    /** Well within a snowflake's life, so that a steady caller uses all it is sent. */
    private static final double SPAN_NS = 100e6;

    private double ids;
    private long asOfNs;

    Demand(long nowNs) {
        this.asOfNs = nowNs;
    }

    /** IDs that took long to draw count for less, since few of them were drawn lately. */
    void add(int drawn, long fromNs, long nowNs) {
        ids = decayed(nowNs) + drawn * SPAN_NS / (SPAN_NS + (nowNs - fromNs));
        asOfNs = nowNs;
    }

    int recentIds(long nowNs) {
        return (int) Math.min(MAX_IDS, decayed(nowNs));
    }

    private double decayed(long nowNs) {
        return ids * Math.exp((asOfNs - nowNs) / SPAN_NS);
    }
}
