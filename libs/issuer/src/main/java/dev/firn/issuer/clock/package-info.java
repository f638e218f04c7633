/**
 * Learns the health of the node's clock, from the kernel or from chronyd's report. Nothing here can set a clock.
 *
 * <p>Start at {@link dev.firn.issuer.clock.ClockMonitor}.
 */
@NullMarked
package dev.firn.issuer.clock;

import org.jspecify.annotations.NullMarked;
