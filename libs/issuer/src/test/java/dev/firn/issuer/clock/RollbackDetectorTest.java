package dev.firn.issuer.clock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.testing.FakeClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RollbackDetectorTest {
    @Test
    void measuresStepsBackEvenIfMoreTimeHasPassedSince() {
        FakeClock clock = new FakeClock();
        RollbackDetector watch = new RollbackDetector(clock);
        for (long stepMs : List.of(0L, -1L, 5_000L, -8L, -16L, 0L)) {
            clock.step(stepMs);
            clock.advance(1_000);
            watch.sample();
        }
        Map<String, Long> buckets = new HashMap<>();
        watch.steps().forEachBucket(buckets::put);
        assertThat(buckets).containsEntry("0.01", 1L).containsEntry("+Inf", 2L);
        assertThat(watch.steps().sumSeconds()).isEqualTo(0.024);
    }
}
