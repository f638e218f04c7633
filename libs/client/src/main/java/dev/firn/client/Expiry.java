package dev.firn.client;

import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;

/**
 * The deadline after which a batch's IDs must not be handed out. It counts from the request, since the reply may have
 * lain unread while this process was paused.
 *
 * */
record Expiry(Kind kind, long expiresAtNs) {
    enum Kind {
        /** Callers expect a snowflake's timestamp to be recent. */
        SNOWFLAKE,
        POOL,
        /** A pool with {@code ordering: Global}. Its IDs may go only to calls that began before they were requested. */
        GLOBAL_ORDER
    }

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
        return new Expiry(Kind.SNOWFLAKE, requestedAtNs + SNOWFLAKE_LIFETIME_NS);
    }

    static Expiry ofPool(long requestedAtNs) {
        return new Expiry(Kind.POOL, requestedAtNs + POOL_LIFETIME_NS);
    }

    /** A dated pool's IDs also expire when their period ends. */
    static Expiry ofPool(long requestedAtNs, OptionalLong validForMs) {
        long lifetimeNs = Math.min(POOL_LIFETIME_NS, TimeUnit.MILLISECONDS.toNanos(validForMs.orElse(Long.MAX_VALUE)));
        return new Expiry(Kind.POOL, requestedAtNs + lifetimeNs);
    }

    static Expiry ofGlobalOrder(long requestedAtNs) {
        return new Expiry(Kind.GLOBAL_ORDER, requestedAtNs);
    }

    boolean isSnowflake() {
        return kind == Kind.SNOWFLAKE;
    }

    boolean isValidAt(long nowNs) {
        return nowNs - expiresAtNs < 0;
    }
}
