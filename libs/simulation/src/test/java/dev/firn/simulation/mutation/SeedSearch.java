package dev.firn.simulation.mutation;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;

/** The command behind {@code libs/simulation/run mutants}: keeps each pinned seed that still works, and replaces the rest. */
public final class SeedSearch {
    private static final long MAX_SEED = 5_000;

    private SeedSearch() {}

    public static void main(String[] names) throws IOException, ReflectiveOperationException {
        List<Mutant> simulated = Mutants.ALL.stream().filter(Mutant::simulated).toList();
        List<String> known = simulated.stream().map(Mutant::name).toList();
        if (!known.containsAll(List.of(names))) {
            System.err.println("Name any of " + known + ", or none for all.");
            System.exit(2);
        }
        SortedMap<String, Long> seeds = PinnedSeeds.read();
        seeds.keySet().retainAll(known);
        boolean allCaught = true;
        for (Mutant mutant : simulated) {
            if (names.length == 0 || List.of(names).contains(mutant.name())) {
                OptionalLong seed = search(mutant, seeds.getOrDefault(mutant.name(), 1L));
                seed.ifPresent(found -> seeds.put(mutant.name(), found));
                PinnedSeeds.write(seeds);
                System.out.println(mutant + (seed.isPresent() ? ": seed " + seed.getAsLong() : ": NOT CAUGHT"));
                allCaught &= seed.isPresent();
            }
        }
        System.exit(allCaught ? 0 : 1);
    }

    private static OptionalLong search(Mutant mutant, long pinned) throws IOException, ReflectiveOperationException {
        MutantClassLoader core = new MutantClassLoader(mutant);
        for (long attempt = 0; attempt <= MAX_SEED; attempt++) {
            long seed = attempt == 0 ? pinned : attempt;
            if (core.simulate(seed)
                    .filter(breach -> breach.startsWith(mutant.breach().orElseThrow()))
                    .isPresent()) {
                return OptionalLong.of(seed);
            }
        }
        return OptionalLong.empty();
    }
}
