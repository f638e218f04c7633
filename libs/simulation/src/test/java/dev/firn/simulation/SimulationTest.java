package dev.firn.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    /** The quick check runs these seeds, and {@link FaultCoverageTest} the next. */
    static final int QUICK_SEEDS = 30;

    @Test
    void thePromisesHoldInTheFirstSeeds() {
        runWithNoBreach(1, QUICK_SEEDS);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aSeedReplaysExactly(long seed) {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        Outcome outcome = Simulation.run(seed, first::add);
        assertThat(Simulation.run(seed, second::add)).isEqualTo(outcome);
        assertThat(second).isNotEmpty().isEqualTo(first);
        assertThat(Simulation.run(seed, Simulation.NO_TRACE))
                .as("tracing changes nothing")
                .isEqualTo(outcome);
        assertThat(Simulation.run(seed + 1, Simulation.NO_TRACE).fingerprint()).isNotEqualTo(outcome.fingerprint());
    }

    static SimulationReport runWithNoBreach(long firstSeed, long lastSeed) {
        SimulationReport report = new SimulationReport();
        LongStream.rangeClosed(firstSeed, lastSeed)
                .forEach(seed -> report.add(seed, Simulation.run(seed, Simulation.NO_TRACE)));
        assertThat(report.breaches())
                .as("replay one with libs/simulation/run SEED --trace")
                .isEmpty();
        return report;
    }
}
