package dev.firn.simulation.mutation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.testing.Catches;
import dev.firn.simulation.Simulation;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** Shows that the checks can fail: each broken safety rule is noticed. */
class MutantTest {
    static Stream<Mutant> simulated() {
        return Mutants.ALL.stream().filter(Mutant::simulated);
    }

    /** Each mutant that a test says it catches, with that test and its failure. */
    static Stream<Arguments> scripted() {
        Map<String, Mutant> byName = Mutants.ALL.stream().collect(toMap(Mutant::name, mutant -> mutant));
        return Stream.of("dev.firn.granter", "dev.firn.issuer", "dev.firn.simulation")
                .flatMap(root ->
                        ReflectionSupport.streamAllClassesInPackage(root, type -> true, name -> name.endsWith("Test")))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(test -> Stream.of(test.getAnnotationsByType(Catches.class))
                        .map(catches -> Arguments.of(
                                requireNonNull(byName.get(catches.value()), catches.value()),
                                test,
                                catches.failure())));
    }

    @ParameterizedTest
    @MethodSource("simulated")
    void theSimulationCatches(Mutant mutant) throws IOException, ReflectiveOperationException {
        String remedy = "After a change to what the libraries or the simulation do, run: libs/simulation/run mutants";
        Long seed = PinnedSeeds.read().get(mutant.name());
        assertThat(seed).as(remedy).isNotNull();

        assertThat(new MutantClassLoader(mutant).simulate(seed).orElse("no breach"))
                .as(remedy)
                .startsWith(mutant.breach().orElseThrow());
        assertThat(Simulation.breach(seed, mutant.showsAfterHealing()))
                .as("the same seed with the rule intact")
                .isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scripted")
    void aScriptedTestCatches(Mutant mutant, Method test, String failure) throws ReflectiveOperationException {
        assertThat(new MutantClassLoader(mutant).runTest(test).orElse("no failure"))
                .as("%s under %s", test.getName(), mutant)
                .contains(failure);
    }

    @Test
    void everyMutantThatIsNotSimulatedHasATest() {
        List<Object> tested = scripted().map(arguments -> arguments.get()[0]).toList();

        assertThat(Mutants.ALL).filteredOn(mutant -> !mutant.simulated()).isSubsetOf(tested.toArray(Mutant[]::new));
    }
}
