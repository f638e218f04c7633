package dev.firn.client;

/**
 * The deadline after which a batch's IDs must not be handed out. It counts from the request, since the reply may have
 * lain unread while this process was paused.
 *
 * @param isSnowflake whether the IDs are snowflakes, whose timestamps callers expect to be recent
 */
record Expiry(boolean isSnowflake, long expiresAtNs) {
    /**
     * A snowflake is promised to be under a second old. Half of that is kept for the tick's length and a late timer.
     */
    static final long SNOWFLAKE_LIFETIME_NS = 500_000_000;

    /**
     * Limits how long the client serves IDs that the sidecar would now drop, for example after the pool's start is
     * raised.
     */
    static final long POOL_LIFETIME_NS = 10_000_000_000L;

    static Expiry ofSnowflakes(long requestedAtNs) {
        return new Expiry(true, requestedAtNs + SNOWFLAKE_LIFETIME_NS);
    }

    static Expiry ofPool(long requestedAtNs) {
        return new Expiry(false, requestedAtNs + POOL_LIFETIME_NS);
    }

    boolean isValidAt(long nowNs) {
        return nowNs - expiresAtNs < 0;
    }
}
