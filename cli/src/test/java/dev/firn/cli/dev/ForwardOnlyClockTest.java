package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ForwardOnlyClockTest {
    private long wallMs = 1_000_000;
    private long monotonicMs = 5;

    private final Clock machine = new Clock() {
        @Override
        public long wallMs() {
            return wallMs;
        }

        @Override
        public long monotonicNs() {
            return monotonicMs * 1_000_000;
        }
    };

    @Test
    void runsOnThroughAStepBackAndAWildJump() {
        ForwardOnlyClock clock = new ForwardOnlyClock(machine);
        wallMs -= 500_000;
        monotonicMs += 10;
        assertThat(clock.nowMs()).isEqualTo(1_000_010);
        wallMs += Duration.ofDays(3_650).toMillis();
        assertThat(clock.nowMs()).isEqualTo(1_000_010);
    }

    @Test
    void followsAMachineThatSlept() {
        ForwardOnlyClock clock = new ForwardOnlyClock(machine);
        wallMs += Duration.ofDays(2).toMillis();
        assertThat(clock.nowMs()).isEqualTo(wallMs);
    }

    @Test
    void startsNoEarlierThanTheFolderHasSeen() {
        ForwardOnlyClock clock = new ForwardOnlyClock(machine);
        clock.advanceTo(2_000_000);
        assertThat(clock.nowMs()).isEqualTo(2_000_000);
    }
}
