package dev.firn.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.operator.testing.ManualClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ClockStepDetectorTest {
    @Test
    void reportsEachStepOnceAndIgnoresThePassingOfTime() {
        ManualClock clock = new ManualClock();
        ClockStepDetector detector = new ClockStepDetector(clock);
        clock.advance(Duration.ofHours(1));
        assertThat(detector.hasStepped()).isFalse();

        for (long seconds : new long[] {-2, 2}) {
            clock.stepWallClock(Duration.ofSeconds(seconds));
            assertThat(detector.hasStepped()).isTrue();
            assertThat(detector.hasStepped()).isFalse();
        }
    }
}
