package dev.firn.sidecar.clock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.testing.FakeClock;
import dev.firn.sidecar.http.PrometheusText;
import java.util.List;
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
        PrometheusText out = new PrometheusText();
        out.histogram("steps", "", watch.steps());
        assertThat(out.text()).contains("steps_bucket{le=\"0.01\"} 1\n", "steps_count 2\n", "steps_sum 0.024\n");
    }
}
