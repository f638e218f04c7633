package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Threads meet while they use up cursors, replace them, take them over and refill. */
class IdBufferRaceTest {
    private static final int THREADS = 4;
    private static final int DRAWS = 25_000;
    private static final int UNTIL_OWNED = 2_000_000;

    private volatile int maxRunIds = 3;

    private final MonotonicClock time = new FakeMonotonicClock();
    private final AtomicLong issued = new AtomicLong();
    private final IdBuffer buffer = new IdBuffer(
            "orders",
            Duration.ofMinutes(1),
            time,
            buffer -> new RefillTask(buffer, this::fetch, time, new ReentrantLock()).run());

    @Test
    void sharedSequenceSkipsNoIdAndRisesAcrossThreads() {
        Ids ids = Draws.checkedToRise(buffer.newSequence());

        long[] drawn = Draws.concurrently(THREADS, () -> Draws.of(ids, DRAWS));

        assertThat(drawn[drawn.length - 1]).isEqualTo(THREADS * DRAWS);
    }

    @Test
    void sequencesNeverShareAnId() {
        assertThat(Draws.concurrently(THREADS, () -> Draws.of(buffer.newSequence(), DRAWS)))
                .hasSize(THREADS * DRAWS);
    }

    @Test
    void cursorThatIsEndedMeanwhileRepeatsNoId() {
        IdSequence sequence = buffer.newSequence();
        Ids ending = Draws.checkedToRise(() -> {
            long id = sequence.nextLong();
            if (id % 5 == 0) {
                sequence.end();
            }
            return id;
        });

        assertThat(Draws.concurrently(THREADS, () -> Draws.of(ending, DRAWS))).hasSize(THREADS * DRAWS);
    }

    @Test
    void secondThreadSkipsTheRestOfAnOwnedRunAndTheOwnerFollows() {
        maxRunIds = RunCursor.LONG_RUN_IDS;
        Ids ids = buffer.newSequence();
        long owners = Draws.of(ids, UNTIL_OWNED).max().orElseThrow();

        long rivals = drawElsewhere(ids);

        assertThat(owners).isEqualTo(UNTIL_OWNED);
        assertThat(rivals - owners).isBetween(2L, (long) RunCursor.LONG_RUN_IDS);
        assertThat(ids.nextLong()).isEqualTo(rivals + 1);
        assertThat(drawElsewhere(ids)).isEqualTo(rivals + 2);
    }

    @Test
    void takeoversWhileTheOwnerDrawsRepeatNoIdAndSkipUnderOnePercent() {
        maxRunIds = RunCursor.LONG_RUN_IDS;
        Ids ids = Draws.checkedToRise(buffer.newSequence());
        BitSet seen = new BitSet();
        List<CompletableFuture<Long>> rivals = new ArrayList<>();

        for (int round = 0; round < 8; round++) {
            Draws.of(ids, UNTIL_OWNED).forEach(id -> seen.set((int) id));
            rivals.add(CompletableFuture.supplyAsync(ids::nextLong, call -> new Thread(call).start()));
        }
        rivals.forEach(rival -> seen.set(rival.join().intValue()));

        assertThat(seen.cardinality()).isEqualTo(8 * (UNTIL_OWNED + 1));
        assertThat(seen.length()).isLessThan(seen.cardinality() / 100 * 101);
    }

    @Test
    void closeEndsAnOwnedRun() {
        maxRunIds = RunCursor.LONG_RUN_IDS;
        Ids ids = buffer.newSequence();
        assertThat(Draws.of(ids, UNTIL_OWNED).max()).hasValue(UNTIL_OWNED);

        buffer.close();

        assertThatThrownBy(ids::nextLong).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void checksNoticeRepeatAndDisorder() {
        assertThatThrownBy(() -> Draws.concurrently(2, () -> LongStream.of(1, 2)))
                .hasMessageContaining("not above");
        assertThatThrownBy(() -> Draws.of(Draws.checkedToRise(() -> 7), 2).sum())
                .hasMessage("7 came after 7");
    }

    private static long drawElsewhere(Ids ids) {
        return Draws.concurrently(1, () -> Draws.of(ids, 1))[0];
    }

    private Batch fetch(int count) {
        int size = Math.min(count, maxRunIds);
        return new Batch(List.of(new Run(issued.getAndAdd(size) + 1, size, 1)), Expiry.ofPool(time.nowNs()));
    }
}
