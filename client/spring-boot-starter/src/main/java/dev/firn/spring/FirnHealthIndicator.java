package dev.firn.spring;

import dev.firn.client.Firn;
import dev.firn.client.FirnException;
import dev.firn.client.SidecarStatus;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Up while the sidecar has IDs for every name, as it does through a short outage of the operator. */
final class FirnHealthIndicator implements HealthIndicator {
    private final Firn firn;

    FirnHealthIndicator(Firn firn) {
        this.firn = firn;
    }

    @Override
    public Health health() {
        try {
            SidecarStatus status = firn.status();
            Map<String, String> names = new TreeMap<>();
            status.names().forEach((name, state) -> names.put(name, describe(state)));
            return (status.isReady() ? Health.up() : Health.down())
                    .withDetail("names", names)
                    .withDetail("clock", status.clockHealth())
                    .build();
        } catch (FirnException failure) {
            return Health.down(failure).build();
        }
    }

    private static String describe(SidecarStatus.Name state) {
        return (state.ready() ? "Ready" : "Not ready")
                + state.problem().map(problem -> ". " + problem).orElse("");
    }
}
