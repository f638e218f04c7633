package dev.firn.operator.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.cache.ClusterCacheTest;
import dev.firn.operator.testing.ManualClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.junit.jupiter.api.Test;

class HeartbeatCheckTest {
    private final ManualClock clock = new ManualClock();
    private final AtomicLong attempts = new AtomicLong();
    private final ClusterCache cache = new ClusterCache();
    private final HeartbeatCheck check = new HeartbeatCheck(attempts::get, cache, clock);

    @Test
    void failsOnceNoLedgerHasBeenAttemptedForTheLimit() {
        ClusterCacheTest.serve(cache, new ResourceKey("shop", "orders"));
        clock.advance(HeartbeatCheck.STALL_LIMIT);
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);

        clock.advance(Duration.ofSeconds(1));
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);

        attempts.incrementAndGet();
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
    }

    @Test
    void timeWithoutLedgersIsNoStall() {
        clock.advance(Duration.ofHours(1));
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);

        ClusterCacheTest.serve(cache, new ResourceKey("shop", "orders"));
        assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
    }
}
