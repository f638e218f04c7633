package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.firn.client.testing.EmbeddedSidecar;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SidecarTest {
    private static final PoolSettings FAST_POOL = Specs.pool(1, Long.MAX_VALUE, 1_000_000_000);

    @TempDir
    Path dir;

    private EmbeddedSidecar sidecar;
    private Firn firn;

    @AfterEach
    void stop() {
        firn.close();
        sidecar.close();
    }

    static Stream<Settings> resources() {
        return Stream.of(FAST_POOL, GeneratorSettings.DEFAULT);
    }

    @ParameterizedTest
    @MethodSource("resources")
    void bothModesTogetherGiveEachIdOnce(Settings settings) throws IOException {
        start(settings);
        Ids shared = Draws.checkedToRise(firn.ids("ids"));
        AtomicInteger threads = new AtomicInteger();

        long[] ids = Draws.concurrently(
                8, () -> Draws.of(threads.getAndIncrement() % 2 == 0 ? shared : firn.idsPerThread("ids"), 200_000));

        assertThat(ids.length).isEqualTo(1_600_000);
    }

    @Test
    void poolIsDenseOverTcpToo() throws IOException {
        start(FAST_POOL);
        try (Firn overTcp = Firn.builder().url(sidecar.url()).connect()) {
            long[] ids = Draws.concurrently(2, () -> Draws.of(overTcp.ids("ids"), 100_000));

            assertThat(ids[ids.length - 1]).isEqualTo(200_000);
        }
    }

    @Test
    void replyOfManyRunsIsReadWhole() throws IOException {
        start(Specs.generator(new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 2, Layout.Order.WorkerSequence)));

        try (HttpApi api = new HttpApi(ServerAddress.ofUrl("url", sidecar.url()), Duration.ofSeconds(30))) {
            List<Run> runs = api.runs("ids", 2_000, ScramblePolicy.REFUSE, OptionalLong.empty())
                    .ids();

            assertThat(runs).hasSizeGreaterThanOrEqualTo(500);
            assertThat(runs.stream().mapToInt(Run::count).sum()).isEqualTo(2_000);
        }
    }

    @Test
    void stridedRunsKeepTheWorkerId() throws IOException {
        Layout layout = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 2, Layout.Order.SequenceWorker);
        start(Specs.generator(layout));

        long[] ids = Draws.concurrently(2, () -> Draws.of(firn.ids("ids"), 500));

        assertThat(LongStream.of(ids).map(id -> id & layout.maxWorkerId()).distinct())
                .hasSize(1);
    }

    @Test
    void poolWithRandomGapsYieldsRisingIdsFromShortRuns() throws IOException {
        start(EmbeddedSidecar.pool(1_000, 1_000_000, 9));
        try (HttpApi api = new HttpApi(ServerAddress.ofUrl("url", sidecar.url()), Duration.ofSeconds(30))) {
            // Runs of 16, of which one in ten joins the one before: 5,625 are expected.
            assertThat(api.runs("ids", Batch.MAX_IDS, ScramblePolicy.REFUSE, OptionalLong.empty())
                            .ids()
                            .size())
                    .isBetween(5_000, 6_300);
        }

        long[] ids = Draws.concurrently(2, () -> Draws.of(firn.ids("ids"), 10_000));

        assertThat(ids[ids.length - 1] - ids[0]).isBetween(40_000L, 200_000L);
    }

    @Test
    void aliasWithColonReachesTheSidecar() throws IOException {
        sidecar = new EmbeddedSidecar(dir, "_User:Profile.id=ids", Map.of("ids", FAST_POOL), Duration.ZERO);
        firn = Firn.builder().socket(sidecar.socket()).connect();

        assertThat(firn.ids("_User:Profile.id").nextLong()).isEqualTo(1);
    }

    @Test
    void rangeSwitchesOverSlowStoreCauseNoError() throws IOException {
        start(EmbeddedSidecar.pool(10, 2_000, 0), Duration.ofMillis(25));

        long[] ids = Draws.concurrently(200, () -> Draws.of(firn.ids("ids"), 100));

        assertThat(ids[ids.length - 1]).isEqualTo(20_000);
        assertThat(sidecar.requests()).isGreaterThanOrEqualTo(10);
    }

    @Test
    void twoSlowCallersTakingTurnsAreEachEvenModuloFour() throws Exception {
        start(GeneratorSettings.DEFAULT);
        FakeMonotonicClock time = new FakeMonotonicClock();
        BatchFetcher fetcher =
                new HttpBatchFetcher("ids", ScramblePolicy.REFUSE, ServerAddress.ofUrl("url", sidecar.url()), time);
        Ids ids = new IdBuffer(
                        "ids",
                        Duration.ofSeconds(30),
                        time,
                        buffer -> new RefillTask(buffer, fetcher, time, new ReentrantLock()).run())
                .newSequence();
        int[] byCallerAndRemainder = new int[8];

        for (int turn = 0; turn < 1_000; turn++) {
            byCallerAndRemainder[turn % 2 * 4 + (int) (ids.nextLong() % 4)]++;
            time.pass(Duration.ofMillis(100));
            Thread.sleep(1);
        }
        fetcher.close();

        // 125 each are expected, and these bounds are six standard deviations out.
        assertThat(IntStream.of(byCallerAndRemainder))
                .allSatisfy(count -> assertThat(count).isBetween(65, 185));
    }

    @ParameterizedTest
    @MethodSource("resources")
    void snowflakesKeepHalfASecondAndPoolIdsTen(Settings settings) throws IOException {
        start(settings);
        FakeMonotonicClock time = new FakeMonotonicClock();
        BatchFetcher fetcher =
                new HttpBatchFetcher("ids", ScramblePolicy.REFUSE, ServerAddress.ofUrl("url", sidecar.url()), time);

        assertThat(Duration.ofNanos(fetcher.fetch(1).expiry().expiresAtNs() - time.nowNs()))
                .hasMillis(settings instanceof GeneratorSettings ? 500 : 10_000);
        fetcher.close();
    }

    @ParameterizedTest
    @MethodSource("resources")
    void callerAllocatesNothingPerId(Settings settings) throws IOException {
        start(settings);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int count = 2_000_000;

        for (Ids ids : List.of(firn.ids("ids"), firn.idsPerThread("ids"))) {
            long beforeBytes = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < count; i++) {
                ids.nextLong();
            }

            // The smallest object would be 16 bytes for each.
            assertThat(threads.getCurrentThreadAllocatedBytes() - beforeBytes).isBetween(1L, count / 2L);
        }
    }

    @Test
    void unknownNameIsRefusedInTheSidecarsWords() throws IOException {
        start(FAST_POOL);

        assertThatThrownBy(firn.ids("odrers")::nextLong).isInstanceOfSatisfying(FirnRefusedException.class, refused -> {
            assertThat(refused.reason()).isEqualTo("UnknownName");
            assertThat(refused.detail()).contains("\"odrers\"", "firn.dev/ids");
        });
    }

    @Test
    void spentPoolIsRefusedAfterItsLastId() throws IOException {
        start(Specs.pool(1, 1, 1_000));

        assertThat(firn.ids("ids").nextLong()).isEqualTo(1);
        assertThatThrownBy(firn.ids("ids")::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessageStartingWith("PoolSpent");
    }

    @Test
    void statusTellsOfEachName() throws IOException {
        start(FAST_POOL);
        firn.ids("ids").nextLong();

        await().untilAsserted(() -> assertThat(
                        firn.status().names().get("absent").problem().map(Problem::reason))
                .contains("UnknownResource"));
        assertThat(firn.status().names().get("ids").ready()).isTrue();
        assertThat(firn.status().isReady()).isFalse();
    }

    @Test
    void sidecarThatLostAllStateIsNotBelieved() throws IOException {
        start(FAST_POOL);
        HttpBatchFetcher fetcher = new HttpBatchFetcher(
                "ids",
                ScramblePolicy.REFUSE,
                ServerAddress.ofSocket("socket", sidecar.socket().toString()),
                MonotonicClock.SYSTEM);
        fetcher.fetch(100);
        sidecar.close();
        sidecar = new EmbeddedSidecar(dir, "ids", Map.of("ids", FAST_POOL), Duration.ZERO);

        assertThatThrownBy(() -> fetcher.fetch(99)).hasMessageStartingWith("Unreachable");
        assertThatThrownBy(() -> fetcher.fetch(99)).hasMessageStartingWith("WentBack");
        assertThatThrownBy(() -> fetcher.fetch(1)).hasMessageStartingWith("WentBack");
        assertThat(fetcher.fetch(1).runs()).containsExactly(new Run(101, 1, 1));
        fetcher.close();
    }

    @Test
    void convertsBetweenRawAndPublicIds() throws IOException {
        start(Specs.encoded(new EncodingSettings(Format.Base62, "t_", Optional.empty()), Specs.poolFrom(61)));

        assertThat(firn.encode("ids", firn.ids("ids").nextLong())).isEqualTo("t_0000000000z");
        assertThat(firn.decode("ids", "t_0000000000z")).isEqualTo(61);
        for (String text : List.of("61", "../../status", "")) {
            assertThatThrownBy(() -> firn.decode("ids", text))
                    .isInstanceOfSatisfying(
                            FirnRefusedException.class,
                            it -> assertThat(it.reason()).isEqualTo("BadRequest"));
        }
    }

    @ParameterizedTest
    @MethodSource("resources")
    void scrambledResourceYieldsRawIdsOnlyByName(Settings settings) throws IOException {
        start(Specs.encoded(EmbeddedSidecar.scrambling(), settings));

        long raw = firn.rawIds("ids").nextLong();

        assertThat(firn.rawIdsPerThread("ids").nextLong()).isGreaterThan(raw);
        assertThat(firn.encode("ids", raw)).isNotEqualTo(Long.toString(raw));
        for (Ids unasked : List.of(firn.ids("ids"), firn.idsPerThread("ids"))) {
            assertThatThrownBy(unasked::nextLong)
                    .isInstanceOf(FirnRefusedException.class)
                    .hasMessageContainingAll("spec.encoding.scramble", "rawIds");
        }
    }

    @Test
    void poolAtItsRateLimitServesACallerWhoseDemandIsFarHigher() throws IOException {
        start(Specs.pool(1, Long.MAX_VALUE, 10));

        // The saved hour, and some more.
        long[] ids = Draws.concurrently(1, () -> Draws.of(firn.ids("ids"), 36_020));

        assertThat(ids[ids.length - 1]).isEqualTo(36_020);
    }

    @Test
    void closeEndsDrawsAndThreads() throws IOException {
        start(FAST_POOL);
        Ids ids = firn.ids("ids");
        Draws.concurrently(1, () -> Draws.of(ids, 1_000));

        firn.close();

        assertThatThrownBy(ids::nextLong).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> firn.ids("other")).isInstanceOf(IllegalStateException.class);
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("firn-refill")));
    }

    private void start(Settings settings) throws IOException {
        start(settings, Duration.ZERO);
    }

    private void start(Settings settings, Duration storeDelay) throws IOException {
        sidecar = new EmbeddedSidecar(dir, "ids, absent", Map.of("ids", settings), storeDelay);
        firn = Firn.builder().socket(sidecar.socket()).connect();
    }
}
