package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Runs are tiny here, so that threads meet all the time while they use up cursors, replace them and refill. */
class BufferRaceTest {
    private static final int THREADS = 4;
    private static final int DRAWS = 25_000;

    private final Time time = new FakeTime();
    private final AtomicLong issued = new AtomicLong();
    private final Buffer buffer = new Buffer(
            "orders", Duration.ofMinutes(1), time, wanting -> new Refill(wanting, this::shortRuns, time).run());

    @Test
    void sharedLaneSkipsNoIdAndRisesAcrossThreads() {
        Ids ids = Draws.checkedToRise(buffer.newLane());

        long[] drawn = Draws.concurrently(THREADS, () -> Draws.of(ids, DRAWS));

        assertThat(drawn[drawn.length - 1]).isEqualTo(THREADS * DRAWS);
    }

    @Test
    void lanesNeverShareAnId() {
        assertThat(Draws.concurrently(THREADS, () -> Draws.of(buffer.newLane(), DRAWS)))
                .hasSize(THREADS * DRAWS);
    }

    @Test
    void cursorThatIsEndedMeanwhileRepeatsNoId() {
        Lane lane = buffer.newLane();
        Ids ending = Draws.checkedToRise(() -> {
            long id = lane.nextLong();
            if (id % 5 == 0) {
                lane.end();
            }
            return id;
        });

        assertThat(Draws.concurrently(THREADS, () -> Draws.of(ending, DRAWS))).hasSize(THREADS * DRAWS);
    }

    @Test
    void checksNoticeRepeatAndDisorder() {
        assertThatThrownBy(() -> Draws.concurrently(2, () -> LongStream.of(1, 2)))
                .hasMessageContaining("not above");
        assertThatThrownBy(() -> Draws.of(Draws.checkedToRise(() -> 7), 2).sum())
                .hasMessage("7 came after 7");
    }

    private Batch shortRuns(int count) {
        int size = Math.min(count, 3);
        return new Batch(List.of(new Run(issued.getAndAdd(size) + 1, size, 1)), Freshness.FOREVER);
    }
}
