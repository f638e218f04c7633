package dev.firn.simulation.mutation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/** For each mutant, a seed with which the simulation catches it. */
final class PinnedSeeds {
    private static final Path FILE = Path.of("src/test/resources/mutant-seeds.txt");

    private PinnedSeeds() {}

    static SortedMap<String, Long> read() throws IOException {
        SortedMap<String, Long> seeds = new TreeMap<>();
        for (String line : Files.readAllLines(FILE)) {
            int space = line.indexOf(' ');
            seeds.put(line.substring(0, space), Long.parseLong(line.substring(space + 1)));
        }
        return seeds;
    }

    static void write(SortedMap<String, Long> seeds) throws IOException {
        Files.write(
                FILE,
                seeds.entrySet().stream()
                        .map(pin -> pin.getKey() + " " + pin.getValue())
                        .toList());
    }
}
