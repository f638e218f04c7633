/** The operator's metrics. */
@NullMarked
package dev.firn.operator.metrics;

import org.jspecify.annotations.NullMarked;
