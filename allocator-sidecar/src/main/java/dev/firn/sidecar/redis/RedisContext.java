package dev.firn.sidecar.redis;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;

/** What all Redis connections use. */
record RedisContext(
        AllocatorRegistry registry,
        CommandCache commandCache,
        ConnectionLimit limit,
        BusyPoll busyPoll,
        long maxUnreadMs) {}
