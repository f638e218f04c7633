package dev.firn.operator.metrics;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Counts and times this replica's replies to sidecars. */
@Singleton
public final class RequestMetrics {
    private static final String SERVED = "Served";

    private final Meter.MeterProvider<Counter> requests;
    private final Timer durations;

    RequestMetrics(MeterRegistry registry) {
        requests = Counter.builder("firn.operator.requests")
                .description("Sidecars' requests, served or refused for a reason.")
                .withRegistry(registry);
        durations = Timer.builder("firn.operator.request.duration")
                .description("Time from a sidecar's request to its reply.")
                .serviceLevelObjectives(Stream.of(5, 25, 100, 500, 2_500, 10_000)
                        .map(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
        // A rate needs a sample from before the first request.
        requests.withTag("outcome", SERVED);
    }

    /** The outcome label is bounded, since every refusal of the operator names a {@link Reason}. */
    public void replied(Reply reply, long durationNs) {
        requests.withTag("outcome", reply instanceof Refusal refusal ? refusal.reason() : SERVED)
                .increment();
        durations.record(durationNs, TimeUnit.NANOSECONDS);
    }
}
