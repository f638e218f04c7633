package dev.firn.sidecar.redis;

import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.ServerTls;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What all Redis connections use.
 *
 * @param commandCaches gives each connection its cache, which may be a shared one
 */
record RedisContext(
        Access.Source access,
        Supplier<CommandCache> commandCaches,
        ConnectionLimit limit,
        Optional<ServerTls> tls,
        BusyPoll busyPoll,
        long maxUnreadMs) {}
