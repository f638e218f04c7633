/**
 * What a connection may draw. The HTTP and Redis servers reach the issuer only through it, so that a sidecar and a
 * gateway share them. All of it runs on the event loop.
 *
 * <p>Start at {@link dev.firn.sidecar.access.Access}.
 */
@NullMarked
package dev.firn.sidecar.access;

import org.jspecify.annotations.NullMarked;
