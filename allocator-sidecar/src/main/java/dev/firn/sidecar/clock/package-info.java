/** The health of the node's clock, from the kernel or from chronyd. Nothing here can set a clock. */
@NullMarked
package dev.firn.sidecar.clock;

import org.jspecify.annotations.NullMarked;
