package dev.firn.simulation.mutation;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The code with one safety rule broken, and what must notice.
 *
 * @param className relative to {@code dev.firn.core}
 * @param edits from text that occurs exactly once in the class's source, white space aside, to its replacement
 * @param breach how the simulation's failure must begin; empty if the simulation need not catch it
 * @param scenario a test that must catch it
 * @param inDrillOnly whether only the staged event at the end of a run can show it
 */
record Mutant(
        String name,
        String className,
        Map<String, String> edits,
        Optional<String> breach,
        Optional<Scenario> scenario,
        boolean inDrillOnly) {
    private static final String DUPLICATE = "Duplicate";

    /** A test, as {@code Class#method}, and what its failure must say. */
    record Scenario(String test, String failure) {}

    static Mutant of(String name, String className, String original, String replacement) {
        return new Mutant(
                name, className, Map.of(original, replacement), Optional.of(DUPLICATE), Optional.empty(), false);
    }

    Mutant and(String original, String replacement) {
        Map<String, String> all = new LinkedHashMap<>(edits);
        all.put(original, replacement);
        return new Mutant(name, className, all, breach, scenario, inDrillOnly);
    }

    /** For a rule whose breach is not, or not first, a duplicate. */
    Mutant failingWith(String otherBreach) {
        return new Mutant(name, className, edits, Optional.of(otherBreach), scenario, inDrillOnly);
    }

    Mutant inDrill() {
        return new Mutant(name, className, edits, breach, scenario, true);
    }

    Mutant alsoCaughtBy(String test) {
        return alsoCaughtBy(test, DUPLICATE);
    }

    Mutant alsoCaughtBy(String test, String failure) {
        return new Mutant(name, className, edits, breach, Optional.of(new Scenario(test, failure)), inDrillOnly);
    }

    Mutant onlyCaughtBy(String test) {
        return onlyCaughtBy(test, DUPLICATE);
    }

    Mutant onlyCaughtBy(String test, String failure) {
        return new Mutant(name, className, edits, Optional.empty(), Optional.of(new Scenario(test, failure)), false);
    }

    boolean simulated() {
        return breach.isPresent();
    }

    boolean showsAfterHealing() {
        return inDrillOnly
                || breach.filter(Set.of("Progress", "Outage", "Skip", "Floor")::contains)
                        .isPresent();
    }

    String applyTo(String source) {
        String mutated = source;
        for (Map.Entry<String, String> edit : edits.entrySet()) {
            Pattern original = Pattern.compile(
                    Stream.of(edit.getKey().split("\\s+")).map(Pattern::quote).collect(Collectors.joining("\\s*")));
            long matches = original.matcher(mutated).results().count();
            if (matches != 1) {
                throw new IllegalStateException("Mutant %s matches %s %d times: update its entry in Mutants"
                        .formatted(name, className, matches));
            }
            mutated = original.matcher(mutated).replaceFirst(Matcher.quoteReplacement(edit.getValue()));
        }
        return mutated;
    }

    @Override
    public String toString() {
        return name;
    }
}
