package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Refills run on the caller's thread here, so that every story is exact. */
class IdBufferTest {
    private final FakeMonotonicClock time = new FakeMonotonicClock();
    private final List<Integer> orders = new ArrayList<>();
    private final TreeMap<Long, Long> issuedAtNsByFirstId = new TreeMap<>();
    private long issued;
    private long drawn;

    @Test
    void slowCallerHoldsNoIdInReserve() {
        Ids ids = buffer(this::pool).newSequence();

        for (long expected = 1; expected <= 100; expected++) {
            assertThat(ids.nextLong()).isEqualTo(expected);
            time.pass(Duration.ofSeconds(1));
        }

        assertThat(issued).isEqualTo(100);
    }

    @Test
    void fastCallerGetsEveryIdInFullBatchesFetchedAhead() {
        Ids ids = buffer(this::pool).newSequence();

        assertThat(LongStream.rangeClosed(1, 2_000_000).allMatch(expected -> ids.nextLong() == expected))
                .isTrue();

        assertThat(orders)
                .contains(Batch.MAX_IDS)
                .allMatch(count -> count <= Batch.MAX_IDS)
                .hasSizeLessThan(100);
        assertThat(issued - 2_000_000).isGreaterThan(Batch.MAX_IDS);
    }

    @Test
    void reserveIsBounded() {
        Ids ids = buffer(this::pool).newSequence();

        draw(ids, 3 * IdBuffer.MAX_PREFETCHED_IDS);

        assertThat(issued - drawn).isLessThanOrEqualTo(IdBuffer.MAX_PREFETCHED_IDS + Batch.MAX_IDS);
    }

    @Test
    void ordersShrinkWhenCallerSlowsDown() {
        Ids ids = buffer(this::snowflakes).newSequence();
        draw(ids, 1_000_000);
        time.pass(Duration.ofSeconds(10));
        drawEvery(ids, Duration.ofSeconds(1), 5);
        orders.clear();

        drawEvery(ids, Duration.ofSeconds(1), 3);

        assertThat(orders).containsExactly(1, 1, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 100, 1_000})
    void steadyCallerWastesFewSnowflakes(int gapMs) {
        drawEvery(buffer(this::snowflakes).newSequence(), Duration.ofMillis(gapMs), 20_000);

        assertThat(issued).isLessThan(21_000);
    }

    @Test
    void slowThreadsStrandFewIdsBesideFastOne() {
        IdBuffer buffer = buffer(this::pool);
        Ids fast = buffer.newSequence();
        draw(fast, 1_000_000);

        List<Long> firsts =
                Stream.generate(() -> buffer.newSequence().nextLong()).limit(64).toList();

        assertThat(firsts.get(63) - firsts.get(0)).isEqualTo(63);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void snowflakesStayFreshThroughBurstsAndPauses(int seed) {
        Random random = new Random(seed);
        Ids ids = buffer(count -> snowflakes(Math.min(count, 4_096))).newSequence();

        for (int burst = 0; burst < 200; burst++) {
            assertThat(staleAmong(ids, 1 << random.nextInt(15))).isZero();
            time.pause(Duration.ofMillis(1L << random.nextInt(12)));
        }
    }

    @Test
    void replyThatLayUnreadThroughPauseServesOnlyCallsThatWereUnderWay() {
        AtomicBoolean pausing = new AtomicBoolean();
        Ids ids = buffer(count -> {
                    Batch batch = snowflakes(count);
                    time.pause(Duration.ofSeconds(pausing.getAndSet(false) ? 5 : 0));
                    return batch;
                })
                .newSequence();
        draw(ids, 100);
        pausing.set(true);
        while (pausing.get()) {
            ids.nextLong();
        }

        assertThat(staleAmong(ids, 1_000)).isZero();
    }

    @Test
    void longRunsEndByTimerOrWithinSixteenDraws() {
        Ids ids = buffer(this::snowflakes).newSequence();
        draw(ids, 1_000_001);
        time.pass(Duration.ofSeconds(2));
        assertThat(staleAmong(ids, 1_000_001)).isZero();

        time.pause(Duration.ofSeconds(2));

        assertThat(staleAmong(ids, 1_000)).isLessThan(16);
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 30_000_000})
    void poolIdsAreServedForTenSecondsAndNoLonger(int burst) {
        Ids ids = buffer(this::pool).newSequence();
        draw(ids, burst);
        time.pass(Duration.ofMillis(9_999));
        assertThat(ids.nextLong()).isEqualTo(burst + 1);
        long fetched = issued;

        time.pass(Duration.ofMillis(1));

        assertThat(fetched).isGreaterThan(burst + 1);
        assertThat(ids.nextLong()).isEqualTo(fetched + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void poolIdsStayFreshInEverySequenceThroughBurstsAndPauses(int seed) {
        Random random = new Random(seed);
        IdBuffer buffer = buffer(this::pool);
        List<IdSequence> sequences =
                Stream.generate(buffer::newSequence).limit(3).toList();

        for (int burst = 0; burst < 300; burst++) {
            assertThat(olderAmong(sequences.get(random.nextInt(3)), 1 << random.nextInt(12), Duration.ofSeconds(10)))
                    .isZero();
            time.pass(Duration.ofMillis(1L << random.nextInt(15)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 100, 1_000, 60_000})
    void steadyCallerSkipsNoPoolId(int gapMs) {
        Ids ids = buffer(this::pool).newSequence();

        drawEvery(ids, Duration.ofMillis(gapMs), 20_000);

        assertThat(ids.nextLong()).isEqualTo(20_001);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 20, 100, 10_000})
    void callerWhoPausesBetweenBurstsSkipsUnderAnEighthOfThePool(int burst) {
        Ids ids = buffer(this::pool).newSequence();

        for (int round = 0; round < 200; round++) {
            draw(ids, burst);
            time.pass(Duration.ofMinutes(1));
        }

        assertThat(issued - drawn).isLessThan(issued / 8);
    }

    @Test
    void setbacksAreRetriedWithGrowingPauses() {
        List<Long> triedAtMs = new ArrayList<>();
        long startNs = time.nowNs();
        Ids ids = buffer(count -> {
                    triedAtMs.add((time.nowNs() - startNs) / 1_000_000);
                    if (triedAtMs.size() < 9) {
                        throw new FirnUnavailableException(new Problem("Unreachable", "Down."), null);
                    }
                    return pool(count);
                })
                .newSequence();

        assertThat(ids.nextLong()).isEqualTo(1);
        assertThat(triedAtMs).containsExactly(0L, 0L, 10L, 40L, 110L, 260L, 460L, 660L, 860L);
    }

    @Test
    void refusalFailsOnlyTheCallerWhoWasWaiting() {
        AtomicBoolean refusing = new AtomicBoolean(true);
        Ids ids = buffer(count -> {
                    if (refusing.getAndSet(false)) {
                        throw new FirnRefusedException(new Problem("PoolSpent", "Raise spec.max."));
                    }
                    return pool(count);
                })
                .newSequence();

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessage("PoolSpent: Raise spec.max.");
        assertThat(ids.nextLong()).isEqualTo(1);
    }

    @Test
    void refillThatCouldNotStartIsStartedByNextCaller() {
        AtomicBoolean outOfThreads = new AtomicBoolean(true);
        Ids ids = new IdBuffer("orders", Duration.ofMillis(1), time, buffer -> {
                    if (outOfThreads.getAndSet(false)) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    new RefillTask(buffer, this::pool, time, new ReentrantLock()).run();
                })
                .newSequence();

        assertThatThrownBy(ids::nextLong).hasMessageStartingWith("NoThread");
        assertThat(ids.nextLong()).isEqualTo(1);
    }

    @Test
    void waitersAreServedInOrderOfArrivalByOneFetch() {
        IdBuffer buffer = new IdBuffer("orders", Duration.ofMinutes(1), time, wanting -> {});
        Ids ids = buffer.newSequence();
        List<CompletableFuture<Long>> calls = new ArrayList<>();
        for (int waiting = 1; waiting <= 5; waiting++) {
            calls.add(CompletableFuture.supplyAsync(ids::nextLong, call -> new Thread(call).start()));
            await().until(buffer::nextFetchCount, Integer.valueOf(waiting)::equals);
        }

        buffer.deliver(pool(5));

        assertThat(calls).extracting(CompletableFuture::join).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    private IdBuffer buffer(BatchFetcher fetcher) {
        return new IdBuffer(
                "orders",
                Duration.ofSeconds(1),
                time,
                buffer -> new RefillTask(buffer, fetcher, time, new ReentrantLock()).run());
    }

    private Batch pool(int count) {
        orders.add(count);
        issuedAtNsByFirstId.put(issued + 1, time.nowNs());
        issued += count;
        return new Batch(List.of(new Run(issued - count + 1, count, 1)), Expiry.ofPool(time.nowNs()));
    }

    private Batch snowflakes(int count) {
        return new Batch(pool(count).runs(), Expiry.ofSnowflakes(time.nowNs()));
    }

    private void draw(Ids ids, int count) {
        for (int i = 0; i < count; i++, drawn++) {
            ids.nextLong();
        }
    }

    private void drawEvery(Ids ids, Duration gap, int count) {
        for (int i = 0; i < count; i++) {
            ids.nextLong();
            time.pass(gap);
        }
    }

    private long staleAmong(Ids ids, int count) {
        return olderAmong(ids, count, Duration.ofSeconds(1));
    }

    private long olderAmong(Ids ids, int count, Duration age) {
        return LongStream.generate(ids::nextLong)
                .limit(count)
                .filter(id -> time.nowNs() - issuedAtNsByFirstId.floorEntry(id).getValue() > age.toNanos())
                .count();
    }
}
