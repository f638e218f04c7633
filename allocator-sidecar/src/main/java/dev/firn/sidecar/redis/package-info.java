/** IDs by the Redis protocol. All of it runs on the event loop. */
@NullMarked
package dev.firn.sidecar.redis;

import org.jspecify.annotations.NullMarked;
