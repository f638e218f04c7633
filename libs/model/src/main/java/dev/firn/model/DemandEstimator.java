package dev.firn.model;

/**
 * Estimates how many IDs were drawn in about the last window of time, as a count that decays exponentially. The Java
 * client sizes its prefetches by it over 100 ms, and the issuer its ranges over a minute by default. Not thread-safe.
 */
public final class DemandEstimator {
    private final long windowNs;
    private double ids;
    private long asOfNs;

    /** All times are monotonic. */
    public DemandEstimator(long windowNs, long nowNs) {
        this.windowNs = windowNs;
        this.asOfNs = nowNs;
    }

    public long windowNs() {
        return windowNs;
    }

    /** Counts IDs that were drawn since {@code fromNs}. The longer that took, the fewer of them count as recent. */
    public void add(long drawn, long fromNs, long nowNs) {
        ids = recentIds(nowNs) + (double) drawn * windowNs / (windowNs + (nowNs - fromNs));
        asOfNs = nowNs;
    }

    public double recentIds(long nowNs) {
        // StrictMath gives the same result on every JDK, which the simulation's pinned seeds rely on.
        return ids * StrictMath.exp((double) (asOfNs - nowNs) / windowNs);
    }
}
