/**
 * What the HTTP and Redis servers share: the one thread that they run on, TLS, and the limits on connections and memory.
 *
 * <p>Start at {@link dev.firn.sidecar.net.EventLoop}.
 */
@NullMarked
package dev.firn.sidecar.net;

import org.jspecify.annotations.NullMarked;
