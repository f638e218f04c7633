/**
 * Serves IDs by HTTP, in Firn's own API and in Leaf's and Tinyid's, and serves probes and metrics on the status port.
 * All of it runs on the event loop.
 *
 * <p>Start at {@link dev.firn.sidecar.http.IdApi}.
 */
@NullMarked
package dev.firn.sidecar.http;

import org.jspecify.annotations.NullMarked;
