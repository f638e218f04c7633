package dev.firn.quarkus;

import dev.firn.client.Firn;
import dev.firn.client.FirnHealth;
import io.smallrye.health.api.Wellness;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/**
 * Reports the sidecar's health as a wellness check. It is not a liveness or readiness check, since a pod without IDs
 * can still serve reads, and a restart would bring it no IDs.
 */
@Wellness
@Singleton
public class FirnHealthCheck implements HealthCheck {
    private final Firn firn;

    public FirnHealthCheck(Firn firn) {
        this.firn = firn;
    }

    @Override
    public HealthCheckResponse call() {
        FirnHealth health = FirnHealth.of(firn);
        HealthCheckResponseBuilder response = HealthCheckResponse.named("firn").status(health.up());
        health.names().forEach((name, state) -> response.withData("names." + name, state));
        health.summary().forEach(response::withData);
        return response.build();
    }
}
