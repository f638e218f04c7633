package dev.firn.bench;

import dev.firn.client.Ids;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import me.ahoo.cosid.segment.SegmentChainId;

/**
 * Threads that draw as fast as they can. Each kind of source has its own copy of the loop, so that the JIT compiles it
 * as it would in an application that uses only that source. Checking that IDs rise keeps them from being optimized away.
 */
final class Drawing {
    /** Under a tick of the default layout, and enough to hide the cost of reading the clock. */
    static final int BURST_IDS = 2_048;

    /** Draws {@link #BURST_IDS} IDs above the given one, and returns the last. */
    interface Burst extends LongUnaryOperator {}

    private Drawing() {}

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

    static Burst of(SegmentChainId chain) {
        return last -> {
            for (int i = 0; i < BURST_IDS; i++) {
                last = above(last, chain.generate());
            }
            return last;
        };
    }

    /** Over all the threads. */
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
}
