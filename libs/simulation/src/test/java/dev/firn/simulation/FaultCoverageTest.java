package dev.firn.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FaultCoverageTest {
    @Test
    void thePromisesHoldThroughEveryKindOfFault() {
        SimulationReport report = SimulationTest.runWithNoBreach(SimulationTest.QUICK_SEEDS + 1, 150);

        assertThat(report.faultsSeen()).containsExactlyInAnyOrder(Fault.values());
    }
}
