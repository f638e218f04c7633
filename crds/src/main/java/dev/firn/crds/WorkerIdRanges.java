package dev.firn.crds;

import java.util.Arrays;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Formats and parses a set of workerIds as text, such as {@code 0-7,12}. The lowest workerIds are leased first, so the
 * text stays short.
 */
final class WorkerIdRanges {
    static final String SYNTAX = "^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$";

    private WorkerIdRanges() {}

    static String format(Set<Integer> workerIds) {
        StringJoiner spans = new StringJoiner(",");
        for (int first : new TreeSet<>(workerIds)) {
            if (!workerIds.contains(first - 1)) {
                int last = first;
                while (workerIds.contains(last + 1)) {
                    last++;
                }
                spans.add(first == last ? Integer.toString(first) : first + "-" + last);
            }
        }
        return spans.toString();
    }

    static Set<Integer> parse(String text) {
        return Arrays.stream(text.split(",", -1))
                .filter(span -> !span.isEmpty())
                .map(span -> span.split("-", 2))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .boxed()
                .collect(Collectors.toUnmodifiableSet());
    }
}
