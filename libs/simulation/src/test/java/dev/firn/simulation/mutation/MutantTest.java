package dev.firn.simulation.mutation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.simulation.Simulation;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the checks can fail. */
class MutantTest {
    static Stream<Mutant> simulated() {
        return Mutants.ALL.stream().filter(Mutant::simulated);
    }

    static Stream<Mutant> directed() {
        return Mutants.ALL.stream().filter(mutant -> mutant.scenario().isPresent());
    }

    @ParameterizedTest
    @MethodSource("simulated")
    void theSimulationCatches(Mutant mutant) throws IOException, ReflectiveOperationException {
        String remedy = "After a change to the core or the simulation, run: libs/simulation/run mutants";
        Long seed = PinnedSeeds.read().get(mutant.name());
        assertThat(seed).as(remedy).isNotNull();
        assertThat(new MutantClassLoader(mutant).simulate(seed).orElse("no breach"))
                .as(remedy)
                .startsWith(mutant.breach().orElseThrow());
        assertThat(Simulation.breach(seed, mutant.showsAfterHealing()))
                .as("the same seed with the rule intact")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("directed")
    void aDirectedScenarioCatches(Mutant mutant) throws IOException, ReflectiveOperationException {
        Mutant.Scenario scenario = mutant.scenario().orElseThrow();
        assertThat(new MutantClassLoader(mutant).runTest(scenario.test()).orElse("no failure"))
                .contains(scenario.failure());
    }

    @Test
    void aReplacementThatNoLongerMatchesIsAnError() {
        assertThatThrownBy(() -> new MutantClassLoader(Mutant.of("stale", "Clock", "no such text", "")))
                .hasMessageContaining("matches Clock 0 times");
    }
}
