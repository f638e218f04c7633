package dev.firn.embedded;

import dev.firn.issuer.metrics.MetricWriter;
import dev.firn.issuer.queue.DurationHistogram;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Copies a holder's metrics into Micrometer's global registry, which Spring Boot and Quarkus export. A meter reads only the last
 * copy, so a scrape never waits for the issuer. Only the issuer's thread may write.
 */
final class MicrometerMetrics implements MetricWriter, AutoCloseable {
    private record Key(String name, Tags tags) {}

    /** The latest value of one meter. Only a timer has a count. */
    private static final class Sample {
        volatile double value;
        volatile long count;
    }

    private record Series(Meter meter, Sample sample) {}

    private final Map<Key, Series> series;
    private final Tags tags;

    MicrometerMetrics() {
        this(new HashMap<>(), Tags.empty());
    }

    private MicrometerMetrics(Map<Key, Series> series, Tags tags) {
        this.series = series;
        this.tags = tags;
    }

    @Override
    public MetricWriter with(String label, Object value) {
        return new MicrometerMetrics(series, tags.and(label, value.toString()));
    }

    @Override
    public void gauge(String name, String help, Number value) {
        Sample gauge = sample(
                name,
                sample -> Gauge.builder(name, sample, it -> it.value)
                        .description(help)
                        .tags(tags)
                        .register(Metrics.globalRegistry));
        gauge.value = value.doubleValue();
    }

    @Override
    public void counter(String name, String help, Number value) {
        Sample counter = sample(
                name,
                sample -> FunctionCounter.builder(name, sample, it -> it.value)
                        .description(help)
                        .tags(tags)
                        .register(Metrics.globalRegistry));
        counter.value = value.doubleValue();
    }

    /** Micrometer takes no ready-made buckets, so a histogram keeps only its count and its sum. */
    @Override
    public void histogram(String name, String help, DurationHistogram histogram) {
        Sample timer = sample(
                name,
                sample -> FunctionTimer.builder(name, sample, it -> it.count, it -> it.value, TimeUnit.SECONDS)
                        .description(help)
                        .tags(tags)
                        .register(Metrics.globalRegistry));
        timer.value = histogram.sumSeconds();
        timer.count = histogram.count();
    }

    @Override
    public void close() {
        series.values().forEach(it -> Metrics.globalRegistry.remove(it.meter));
    }

    private Sample sample(String name, Function<Sample, Meter> register) {
        return series.computeIfAbsent(new Key(name, tags), key -> {
                    Sample sample = new Sample();
                    return new Series(register.apply(sample), sample);
                })
                .sample;
    }
}
