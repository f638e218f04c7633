package dev.firn.issuer.testing;

import dev.firn.issuer.allocator.DrawResult;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Every ID of one resource, kept as runs. All runs must have one stride, as those of one resource do. */
public final class IssuedIds {
    /** Runs with different remainders cannot meet. Within one remainder, each run's first ID maps to its last. */
    private final Map<Long, TreeMap<Long, Long>> runsByRemainder = new HashMap<>();

    private long count;

    /** Throws an {@link AssertionError} if the run repeats an ID. */
    public void add(DrawResult.Run run) {
        TreeMap<Long, Long> runs =
                runsByRemainder.computeIfAbsent(run.first() % run.stride(), remainder -> new TreeMap<>());
        Map.Entry<Long, Long> below = runs.floorEntry(run.last());
        if (below != null && below.getValue() >= run.first()) {
            throw new AssertionError("Duplicate: ID " + Math.max(below.getKey(), run.first()) + " was issued twice");
        }
        runs.put(run.first(), run.last());
        count += run.count();
    }

    public long count() {
        return count;
    }
}
