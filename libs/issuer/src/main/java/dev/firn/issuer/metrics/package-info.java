/**
 * Names a holder's metrics once, for Prometheus's text format and for Micrometer.
 *
 * <p>Start at {@link dev.firn.issuer.metrics.HolderMetrics}.
 */
@NullMarked
package dev.firn.issuer.metrics;

import org.jspecify.annotations.NullMarked;
