/**
 * Carries chronyd's report from a node to its pods. Nothing here can set a clock.
 *
 * <p>Start at {@link dev.firn.sidecar.clock.ChronyRelay}.
 */
@NullMarked
package dev.firn.sidecar.clock;

import org.jspecify.annotations.NullMarked;
