package dev.firn.bench;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The values of one measurement, with one value for each round. */
record Series(List<Double> values) {
    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double min() {
        return Collections.min(values);
    }

    double max() {
        return Collections.max(values);
    }

    double sum() {
        return values.stream().mapToDouble(Double::doubleValue).sum();
    }

    /** Divides each round's value by the other series' value from the same round. */
    Series over(Series other) {
        return new Series(IntStream.range(0, values.size())
                .mapToObj(round -> values.get(round) / other.values.get(round))
                .toList());
    }
}
