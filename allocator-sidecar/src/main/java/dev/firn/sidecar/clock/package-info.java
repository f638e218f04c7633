/**
 * Learns the health of the node's clock, from the kernel or from chronyd. Nothing here can set a clock.
 *
 * <p>Start at {@link dev.firn.sidecar.clock.ClockMonitor}.
 */
@NullMarked
package dev.firn.sidecar.clock;

import org.jspecify.annotations.NullMarked;
