package dev.firn.operator.metrics;

import dev.firn.model.ResourceKey;
import dev.firn.model.metrics.Exposition;
import dev.firn.model.metrics.Histogram;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What this replica has done since it started. */
@Singleton
public final class Activity {
    private final Map<String, Long> repliesByOutcome = new TreeMap<>(Map.of("Served", 0L));
    private final Map<ResourceKey, Long> recoveries = new HashMap<>();
    private final Histogram durations = new Histogram(0.005, 0.025, 0.1, 0.5, 2.5, 10);

    public synchronized void replied(Reply reply, long durationNs) {
        repliesByOutcome.merge(reply instanceof Refusal refusal ? refusal.reason() : "Served", 1L, Long::sum);
        durations.observe(durationNs, 1);
    }

    public synchronized void recovered(ResourceKey resource) {
        recoveries.merge(resource, 1L, Long::sum);
    }

    synchronized long recoveries(ResourceKey resource) {
        return recoveries.getOrDefault(resource, 0L);
    }

    synchronized void describe(Exposition out) {
        repliesByOutcome.forEach((outcome, count) -> out.with("outcome", outcome)
                .counter("firn_operator_requests_total", "Sidecars' requests, served or refused for a reason.", count));
        out.histogram(
                "firn_operator_request_duration_seconds", "Time from a sidecar's request to its reply.", durations);
    }
}
