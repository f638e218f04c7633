package dev.firn.sidecar.redis;

import dev.firn.sidecar.dispense.AllocatorRegistry;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;

/** What all Redis connections use. */
record RedisContext(
        AllocatorRegistry registry,
        CommandCache knownDraws,
        ConnectionLimit limit,
        BusyPoll busyPoll,
        long maxUnreadMs) {}
