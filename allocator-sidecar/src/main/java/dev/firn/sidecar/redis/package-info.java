/**
 * Serves IDs by the Redis protocol. All of it runs on the event loop.
 *
 * <p>Start at {@link dev.firn.sidecar.redis.Session}, which answers one client's commands.
 */
@NullMarked
package dev.firn.sidecar.redis;

import org.jspecify.annotations.NullMarked;
