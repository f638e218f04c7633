package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Draws from many threads at once, and checks what they got. */
final class Draws {
    private Draws() {}

    /** Returns all the IDs, sorted, having checked that each thread's rise and that none came twice. */
    static long[] concurrently(int threads, Supplier<LongStream> draws) {
        List<CompletableFuture<long[]>> calls = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> draws.get().toArray(), call -> new Thread(call).start()))
                .limit(threads)
                .toList();
        List<long[]> byThread = calls.stream().map(CompletableFuture::join).toList();
        byThread.forEach(Draws::assertRising);
        long[] all = byThread.stream().flatMapToLong(LongStream::of).sorted().toArray();
        assertRising(all);
        return all;
    }

    /** Fails a draw that is not above every ID returned before it began. */
    static Ids checkedToRise(Ids ids) {
        AtomicLong highest = new AtomicLong();
        return () -> {
            long floor = highest.get();
            long id = ids.nextLong();
            if (id <= floor) {
                throw new AssertionError(id + " came after " + floor);
            }
            highest.accumulateAndGet(id, Math::max);
            return id;
        };
    }

    static LongStream of(Ids ids, int count) {
        return LongStream.generate(ids::nextLong).limit(count);
    }

    private static void assertRising(long[] ids) {
        assertThat(ids[0]).isPositive();
        assertThat(IntStream.range(1, ids.length)
                        .filter(i -> ids[i] <= ids[i - 1])
                        .findFirst())
                .as("the first ID that is not above the one before")
                .isEmpty();
    }
}
