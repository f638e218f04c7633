package dev.firn.operator.health;

import dev.firn.operator.reconcile.HeartbeatOperator;
import io.javaoperatorsdk.operator.Operator;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * Fails when an informer has stopped for good, which leaves the replica with a cache that never changes again. An
 * informer that is reconnecting to the API server is healthy.
 */
@Liveness
@Readiness
@Singleton
public final class InformerCheck implements HealthCheck {
    private final Operator resources;
    private final HeartbeatOperator heartbeats;

    InformerCheck(Operator resources, HeartbeatOperator heartbeats) {
        this.resources = resources;
        this.heartbeats = heartbeats;
    }

    /** Names each event source that has stopped or has never synced, as {@code controller/source}. */
    public List<String> unhealthySources() {
        return Stream.of(resources.getRuntimeInfo(), heartbeats.runtimeInfo())
                .flatMap(info -> info.unhealthyEventSources().entrySet().stream())
                .flatMap(controller ->
                        controller.getValue().keySet().stream().map(source -> controller.getKey() + "/" + source))
                .sorted()
                .toList();
    }

    @Override
    public HealthCheckResponse call() {
        List<String> unhealthy = unhealthySources();
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("informers").status(unhealthy.isEmpty());
        unhealthy.forEach(source -> response.withData(source, "stopped"));
        return response.build();
    }
}
