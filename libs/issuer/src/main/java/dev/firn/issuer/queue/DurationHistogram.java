package dev.firn.issuer.queue;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/** Counts durations in fixed buckets. Not thread-safe. */
public final class DurationHistogram {
    private final long[] boundsNs;
    private final long[] counts;
    private double sumNs;

    /** Takes the buckets' upper bounds, in rising order. */
    public DurationHistogram(double... boundsSeconds) {
        this.boundsNs = Arrays.stream(boundsSeconds)
                .mapToLong(bound -> Math.round(bound * 1e9))
                .toArray();
        this.counts = new long[boundsNs.length + 1];
    }

    public void observe(long durationNs, int times) {
        int bucket = 0;
        while (bucket < boundsNs.length && durationNs > boundsNs[bucket]) {
            bucket++;
        }
        counts[bucket] += times;
        sumNs += (double) durationNs * times;
    }

    public long count() {
        return LongStream.of(counts).sum();
    }

    public double sumSeconds() {
        return sumNs / 1e9;
    }

    /** Visits each bound, with how many durations were at most that. */
    public void forEachBucket(ObjLongConsumer<String> visit) {
        long total = 0;
        for (int i = 0; i < counts.length; i++) {
            total += counts[i];
            visit.accept(
                    i < boundsNs.length
                            ? BigDecimal.valueOf(boundsNs[i], 9)
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : "+Inf",
                    total);
        }
    }
}
