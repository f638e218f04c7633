/** Metrics in the text that Prometheus reads. */
@NullMarked
package dev.firn.model.metrics;

import org.jspecify.annotations.NullMarked;
