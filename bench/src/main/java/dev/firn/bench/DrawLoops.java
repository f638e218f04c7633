package dev.firn.bench;

import dev.firn.bench.Rounds.Contender;
import dev.firn.client.Ids;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;

/**
 * Draws IDs on several threads as fast as possible. Each kind of source has its own copy of the loop, so that the JIT
 * compiles it as it would in an application that uses only that source. Checking that the IDs rise keeps the draws from
 * being optimized away.
 */
final class DrawLoops {
    /**
     * A burst is smaller than one tick of the default layout, and large enough to hide the cost of reading the clock.
     */
    static final int BURST_IDS = 2_048;

    /** Draws {@link #BURST_IDS} IDs above the given one, and returns the last. Strings are compared only within a burst. */
    interface Burst extends LongUnaryOperator {}

    private DrawLoops() {}

    static Burst of(Ids ids) {
        return last -> {
            for (int i = 0; i < BURST_IDS; i++) {
                last = above(last, ids.nextLong());
            }
            return last;
        };
    }

    static Burst ofPerThread(Ids perThread) {
        return last -> {
            for (int i = 0; i < BURST_IDS; i++) {
                last = above(last, perThread.nextLong());
            }
            return last;
        };
    }

    /** Each ID goes to another shard than the one before. */
    static Burst ofShards(Ids sharded) {
        return last -> {
            for (int i = 0; i < BURST_IDS; i++) {
                last = above(last, sharded.forShard(i).nextLong());
            }
            return last;
        };
    }

    static Burst of(SegmentChainId chain) {
        return last -> {
            for (int i = 0; i < BURST_IDS; i++) {
                last = above(last, chain.generate());
            }
            return last;
        };
    }

    static Burst ofStrings(Ids ids) {
        return last -> {
            String previous = "";
            for (int i = 0; i < BURST_IDS; i++) {
                previous = above(previous, ids.nextString());
            }
            return last;
        };
    }

    static Burst ofStrings(StringSegmentId generator) {
        return last -> {
            String previous = "";
            for (int i = 0; i < BURST_IDS; i++) {
                previous = above(previous, generator.generateAsString());
            }
            return last;
        };
    }

    static Contender<Double> drawing(Burst burst, int threads) {
        return new Contender<>(span -> millionsPerS(burst, threads, span));
    }

    static Series rate(Contender<Double> contender) {
        return contender.series(Double::doubleValue);
    }

    /** Returns the rate of all the threads together. */
    static double millionsPerS(Burst burst, int threads, Duration span) {
        long startNs = System.nanoTime();
        long endNs = startNs + span.toNanos();
        List<CompletableFuture<Long>> counts = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> drawUntil(burst, endNs), work -> new Thread(work).start()))
                .limit(threads)
                .toList();
        return counts.stream().mapToLong(CompletableFuture::join).sum() * 1e3 / (System.nanoTime() - startNs);
    }

    private static long drawUntil(Burst burst, long endNs) {
        long count = 0;
        for (long last = 0; System.nanoTime() - endNs < 0; count += BURST_IDS) {
            last = burst.applyAsLong(last);
        }
        return count;
    }

    static long above(long last, long id) {
        if (id <= last) {
            throw new IllegalStateException(id + " came after " + last);
        }
        return id;
    }

    private static String above(String last, String id) {
        if (id.compareTo(last) <= 0) {
            throw new IllegalStateException(id + " came after " + last);
        }
        return id;
    }
}
