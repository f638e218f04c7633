package dev.firn.operator.health;

import dev.firn.model.Clock;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.reconcile.HeartbeatOperator;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/**
 * Fails when there are ledgers, but the heartbeat controller has stopped working on them.
 *
 * <p>A failed attempt counts as work. A restart would not end an outage of the API server, and it could lose the latest
 * marks in memory, which show whether etcd was restored during the outage.
 */
@Liveness
@Singleton
final class HeartbeatCheck implements HealthCheck {
    /** Every ledger is reconciled at least twice a minute, so this is three missed rounds. */
    static final Duration STALL_LIMIT = Duration.ofSeconds(90);

    private final LongSupplier attempts;
    private final ClusterCache cache;
    private final StallDetector stall;

    @Inject
    HeartbeatCheck(HeartbeatOperator heartbeats, ClusterCache cache) {
        this(heartbeats::attempts, cache, Clock.SYSTEM);
    }

    HeartbeatCheck(LongSupplier attempts, ClusterCache cache, Clock clock) {
        this.attempts = attempts;
        this.cache = cache;
        this.stall = new StallDetector(clock, STALL_LIMIT);
    }

    @Override
    public HealthCheckResponse call() {
        boolean stalled = stall.isStalled(attempts.getAsLong(), !cache.ledgers().isEmpty());
        return HealthCheckResponse.named("heartbeats").status(!stalled).build();
    }
}
