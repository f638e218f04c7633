package dev.firn.client;

/** For how long IDs may be handed out. A snowflake tells the time, so it goes stale. A pool's ID never does. */
record Freshness(boolean expires, long untilNs) {
    static final Freshness FOREVER = new Freshness(false, 0);

    /** Half of the second that is promised. The rest is for the tick's length and a late timer. */
    static final long SNOWFLAKE_LIFE_NS = 500_000_000;

    /** Counts from the request, since a reply may have lain unread through a pause of this process. */
    static Freshness ofSnowflakes(long requestedAtNs) {
        return new Freshness(true, requestedAtNs + SNOWFLAKE_LIFE_NS);
    }

    boolean holdsAt(long nowNs) {
        return !expires || nowNs - untilNs < 0;
    }
}
