package dev.firn.issuer.metrics;

import dev.firn.issuer.queue.DurationHistogram;

/** Takes the present value of each metric. Names follow Prometheus's conventions. */
public interface MetricWriter {
    /** Returns a writer to the same destination, with one more label. */
    MetricWriter with(String label, Object value);

    void gauge(String name, String help, Number value);

    void counter(String name, String help, Number value);

    void histogram(String name, String help, DurationHistogram histogram);

    default void flag(String name, String help, boolean value) {
        gauge(name, help, value ? 1 : 0);
    }
}
