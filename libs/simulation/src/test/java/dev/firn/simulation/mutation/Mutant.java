package dev.firn.simulation.mutation;

import dev.firn.model.testing.Catches;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The code with one safety rule broken.
 *
 * @param excerpts pieces of the source, with each edit written into them as {@code [[old => new]]}. {@link SourceIndex}
 *     finds them in any file, also after names in them have changed
 * @param breach how the simulation's failure must begin; empty if only a test with {@link Catches} need notice
 * @param staged whether only the staged scenario at the end of a run can show it
 */
record Mutant(String name, List<String> excerpts, Optional<String> breach, boolean staged) {
    private static final Set<String> BREACHES_AFTER_HEALING =
            Set.of("Progress", "Outage", "Skip", "Floor", "Handover", "Date");

    /** A mutant with which the simulation must find a duplicate. */
    static Mutant of(String name, String... excerpts) {
        return new Mutant(name, List.of(excerpts), Optional.of("Duplicate"), false);
    }

    /** Adds excerpts with no edit. They hold names that only the new code uses, so that those follow a rename too. */
    Mutant withNamesFrom(String... unedited) {
        return new Mutant(
                name, Stream.concat(excerpts.stream(), Stream.of(unedited)).toList(), breach, staged);
    }

    /** For a rule whose breach is not, or not first, a duplicate. */
    Mutant failingWith(String otherBreach) {
        return new Mutant(name, excerpts, Optional.of(otherBreach), staged);
    }

    Mutant inStagedScenario() {
        return new Mutant(name, excerpts, breach, true);
    }

    Mutant notSimulated() {
        return new Mutant(name, excerpts, Optional.empty(), false);
    }

    boolean simulated() {
        return breach.isPresent();
    }

    boolean showsAfterHealing() {
        return staged || breach.filter(BREACHES_AFTER_HEALING::contains).isPresent();
    }

    @Override
    public String toString() {
        return name;
    }
}
