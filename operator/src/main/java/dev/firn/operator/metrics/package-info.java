/** The operator's Micrometer meters. Start at {@link ResourceMetrics}. */
@NullMarked
package dev.firn.operator.metrics;

import org.jspecify.annotations.NullMarked;
