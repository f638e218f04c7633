package dev.firn.client;

/**
 * For how long IDs may be handed out. It counts from the request, since a reply may have lain unread through a pause of
 * this process.
 *
 * @param tellsTime whether the IDs are snowflakes
 */
record Freshness(boolean tellsTime, long untilNs) {
    /** Half of the second that is promised. The rest is for the tick's length and a late timer. */
    static final long SNOWFLAKE_LIFE_NS = 500_000_000;

    /** Bounds how long a client serves IDs that the sidecar would now drop, as when the pool's start is raised. */
    static final long POOL_LIFE_NS = 10_000_000_000L;

    static Freshness ofSnowflakes(long requestedAtNs) {
        return new Freshness(true, requestedAtNs + SNOWFLAKE_LIFE_NS);
    }

    static Freshness ofPool(long requestedAtNs) {
        return new Freshness(false, requestedAtNs + POOL_LIFE_NS);
    }

    boolean holdsAt(long nowNs) {
        return nowNs - untilNs < 0;
    }
}
