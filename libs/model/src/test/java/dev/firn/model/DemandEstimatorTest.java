package dev.firn.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemandEstimatorTest {
    private static final long WINDOW_NS = 100_000_000;

    private final DemandEstimator demand = new DemandEstimator(WINDOW_NS, 0);

    @ParameterizedTest
    @ValueSource(longs = {100_000, 1_000_000, 20_000_000})
    void aSteadyRateGivesOneWindowsWorthHoweverOftenItIsReported(long stepNs) {
        for (long nowNs = stepNs; nowNs <= 10 * WINDOW_NS; nowNs += stepNs) {
            demand.add(stepNs / 1_000, nowNs - stepNs, nowNs);
        }

        assertThat(demand.recentIds(10 * WINDOW_NS)).isBetween(90_000.0, 101_000.0);
    }

    @Test
    void aBurstCountsAtOnceAndIsForgottenAfterTwentyWindows() {
        demand.add(1_000_000, 0, 0);

        assertThat(demand.recentIds(0)).isEqualTo(1_000_000);
        assertThat(demand.recentIds(20 * WINDOW_NS)).isLessThan(1);
    }
}
