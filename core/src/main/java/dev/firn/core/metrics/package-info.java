/** Metrics in the text that Prometheus reads. */
@NullMarked
package dev.firn.core.metrics;

import org.jspecify.annotations.NullMarked;
