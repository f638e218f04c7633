package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.client.testing.EmbeddedSidecar;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Strings, ints, batches and conversions, against the real sidecar. */
class PublicIdsTest {
    private static final Settings POOL = Specs.pool(1, Long.MAX_VALUE, 1_000_000_000);
    private static final Layout LAYOUT =
            new Layout(Layout.DEFAULT.epochMs() - 7, 10, 38, 9, 11, Layout.Order.SequenceWorker);
    private static final EncodingSettings PREFIXED = new EncodingSettings(Format.Base32, "ord_", Optional.empty());

    @TempDir
    Path dir;

    private EmbeddedSidecar sidecar;
    private HttpApi http;
    private Firn firn;

    @AfterEach
    void stop() {
        firn.close();
        http.close();
        sidecar.close();
    }

    @Test
    void stringsAndConversionsAreThoseOfHttpInEveryEncoding() throws IOException {
        Map<String, Settings> resources = new HashMap<>();
        for (Format format : Format.values()) {
            for (EncodingSettings base : List.of(EncodingSettings.PLAIN, EmbeddedSidecar.scrambling())) {
                for (Settings kind : List.of(POOL, Specs.generator(LAYOUT))) {
                    String prefix = resources.size() % 3 == 0 ? "" : "x-1_";
                    resources.put(
                            "r" + resources.size(),
                            Specs.encoded(new EncodingSettings(format, prefix, base.scramble()), kind));
                    EncodingSettings checked = new EncodingSettings(
                            format,
                            "",
                            OptionalInt.of(format.widthOf(kind.maxId())),
                            Optional.of("N/{number}.x"),
                            true,
                            base.scramble());
                    resources.put("r" + resources.size(), Specs.encoded(checked, kind));
                }
            }
        }
        start(resources);
        Random random = new Random(1);

        for (String name : resources.keySet()) {
            List<String> ids = new ArrayList<>(firn.ids(name).nextStrings(10));
            ids.add(firn.idsPerThread(name).nextString());
            ids.add(firn.rawIds(name).nextString());
            assertThat(ids).doesNotHaveDuplicates();
            for (String id : ids) {
                assertThat(http.encode(name, firn.decode(name, id))).isEqualTo(id);

                long raw = random.nextLong() >> random.nextInt(64);
                assertThat(outcome(() -> firn.encode(name, raw))).isEqualTo(outcome(() -> http.encode(name, raw)));
                String text = mistype(id, random);
                assertThat(outcome(() -> firn.decode(name, text))).isEqualTo(outcome(() -> http.decode(name, text)));
            }
        }
    }

    @Test
    void aPaddedPoolIsNotTakenForAScrambledOne() throws IOException {
        start(Map.of(
                "ids",
                Specs.encoded(Specs.encoding(Format.Decimal, 5, "WEB{number}", false), Specs.pool(1, 99_999, 1_000))));

        assertThat(firn.ids("ids").nextLong()).isEqualTo(1);
        assertThat(firn.ids("ids").nextString()).isEqualTo("WEB00002");
    }

    @Test
    void stringsAndNumbersRiseTogether() throws IOException {
        start(Map.of("ids", Specs.encoded(PREFIXED, POOL)));
        Ids ids = firn.ids("ids");

        assertThat(ids.nextString()).isEqualTo("ord_0000000000001");
        assertThat(ids.nextLongs(3)).containsExactly(2, 3, 4);
        assertThat(ids.nextStrings(2)).containsExactly("ord_0000000000005", "ord_0000000000006");
        assertThat(ids.nextLongs(0)).isEmpty();
        assertThat(ids.nextLongs(Ids.MAX_BATCH))
                .isEqualTo(LongStream.range(7, 7 + Ids.MAX_BATCH).toArray());
        assertThatThrownBy(() -> ids.nextLongs(Ids.MAX_BATCH + 1)).hasMessage("count is 100001. Give 0 to 100000.");
        assertThatThrownBy(() -> ids.nextStrings(-1)).hasMessage("count is -1. Give 0 to 100000.");
    }

    @Test
    void threadsGetEachNumberOfAScrambledPoolOnceAndThenARefusal() throws IOException {
        start(Map.of("ids", Specs.encoded(EmbeddedSidecar.scrambling(), Specs.pool(1, 20_000, 1_000_000))));

        List<CompletableFuture<List<String>>> threads = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> firn.idsPerThread("ids").nextStrings(5_000), call -> new Thread(call).start()))
                .limit(4)
                .toList();

        assertThat(threads.stream()
                        .flatMap(thread -> thread.join().stream())
                        .mapToLong(Long::parseLong)
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.rangeClosed(1, 20_000).toArray());
        assertThatThrownBy(firn.ids("ids")::nextString).hasMessageStartingWith("PoolSpent");
    }

    @Test
    void conversionsNeedTheSidecarOnlyOnce() throws IOException {
        start(Map.of("ids", Specs.encoded(PREFIXED, Specs.generator(LAYOUT)), "pool", POOL));
        String id = firn.ids("ids").nextString();
        long raw = http.decode("ids", id);
        assertThatThrownBy(() -> firn.parts("pool", 1)).hasMessageContaining("pool is a pool");

        sidecar.close();

        assertThat(firn.decode("ids", id)).isEqualTo(raw);
        assertThat(firn.encode("ids", raw)).isEqualTo(id);
        assertThat(firn.parts("ids", LAYOUT.id(150, 5, 7)))
                .isEqualTo(new IdParts(Instant.ofEpochMilli(LAYOUT.epochMs() + 1_500), 5, 7));
        assertThatThrownBy(() -> firn.parts("ids", Long.MAX_VALUE)).hasMessageContaining("does not fit the layout");
    }

    @Test
    void scrambledIdsComeInBatchesAndGoStaleAsRawOnesDo() throws IOException {
        start(Map.of(
                "pool", Specs.encoded(EmbeddedSidecar.scrambling(), POOL),
                "snowflakes", Specs.encoded(EmbeddedSidecar.scrambling(), GeneratorSettings.DEFAULT)));
        Map.of("pool", 10_000, "snowflakes", 500).forEach((name, lifeMs) -> {
            FakeMonotonicClock time = new FakeMonotonicClock();
            IdForm form = http.form(name);
            HttpBatchFetcher fetcher = new HttpBatchFetcher(name, ScramblePolicy.DRAW_RAW, address(), time);
            List<Run> fetched = new ArrayList<>();
            List<Integer> orders = new ArrayList<>();
            BatchFetcher scrambled = count -> {
                Batch batch = fetcher.fetchScrambled(count, form);
                orders.add(count);
                fetched.addAll(batch.runs());
                return batch;
            };
            Ids ids = new IdBuffer(
                            name,
                            Duration.ofSeconds(30),
                            time,
                            it -> new RefillTask(it, scrambled, time, new ReentrantLock()).run())
                    .newSequence();
            ids.nextLongs(2_000);
            assertThat(orders).hasSizeLessThan(50);

            time.pause(Duration.ofMillis(lifeMs - 1));
            assertThat(ids.nextLong()).isEqualTo(fetched.get(2_000).first());
            int stale = fetched.size();
            time.pause(Duration.ofMillis(1));

            assertThat(stale).isGreaterThan(2_001);
            assertThat(ids.nextLong()).isEqualTo(fetched.get(stale).first());
            fetcher.close();
        });
    }

    @Test
    void scrambledIdsOfASidecarThatLostAllStateAreNotBelieved() throws IOException {
        Map<String, Settings> resources = Map.of("ids", Specs.encoded(EmbeddedSidecar.scrambling(), POOL));
        start(resources);
        IdForm form = http.form("ids");
        HttpBatchFetcher fetcher =
                new HttpBatchFetcher("ids", ScramblePolicy.DRAW_RAW, address(), MonotonicClock.SYSTEM);
        fetcher.fetchScrambled(100, form);
        sidecar.close();
        sidecar = new EmbeddedSidecar(dir, "ids", resources, Duration.ZERO);

        assertThatThrownBy(() -> fetcher.fetchScrambled(100, form)).hasMessageStartingWith("Unreachable");
        assertThatThrownBy(() -> fetcher.fetchScrambled(100, form)).hasMessageStartingWith("WentBack");
        assertThat(fetcher.fetchScrambled(1, form).runs())
                .containsExactly(new Run(Long.parseLong(firn.encode("ids", 101)), 1, 1));
        fetcher.close();
    }

    @Test
    void intsNeverOverflow() throws IOException {
        start(Map.of(
                "wide", Specs.poolFrom(Integer.MAX_VALUE),
                "snowflakes", GeneratorSettings.DEFAULT,
                "scrambled", Specs.encoded(EmbeddedSidecar.scrambling(), Specs.pool(1, 1L << 31, 1_000))));

        assertThat(firn.ids("wide").nextInt()).isEqualTo(Integer.MAX_VALUE);
        assertThatThrownBy(firn.ids("wide")::nextInt)
                .hasMessageStartingWith("TooWideForInt: wide issued the ID 2147483648");
        assertThatThrownBy(firn.ids("snowflakes")::nextInt).hasMessageContaining("snowflakes may issue IDs up to");
        assertThatThrownBy(firn.rawIds("scrambled")::nextInt).hasMessageContaining("up to 2147483648");
    }

    @Test
    void anyTextReachesTheSidecarAsAName() throws IOException {
        start(Map.of("ids", POOL));

        for (String name : List.of("订单", "a@b{c}", "a/runs?count=2#", "1+1 %41", "..", "\uD83D\uDE00")) {
            assertThatThrownBy(() -> http.runs(name, 1, ScramblePolicy.REFUSE, OptionalLong.empty()))
                    .hasMessageContaining("UnknownName: This pod has no name \"" + name + "\"");
            assertThatThrownBy(() -> http.form(name)).hasMessageContaining("\"" + name + "\"");
        }
    }

    /** Returns once every name has a grant, since waiting for the form before that costs an ID. */
    private void start(Map<String, Settings> resources) throws IOException {
        sidecar = new EmbeddedSidecar(dir, String.join(",", resources.keySet()), resources, Duration.ZERO);
        http = new HttpApi(address(), Duration.ofMinutes(1));
        firn = Firn.builder()
                .socket(sidecar.socket())
                .timeout(Duration.ofMinutes(1))
                .connect();
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(() -> http.status().isReady());
    }

    private ServerAddress address() {
        return ServerAddress.ofSocket("socket", sidecar.socket().toString());
    }

    private static String mistype(String id, Random random) {
        int at = random.nextInt(id.length());
        String wrong = List.of("", "-", "o", "z", "9", "00", "/", "%").get(random.nextInt(8));
        return id.substring(0, at) + wrong + id.substring(at + random.nextInt(2));
    }

    private static Object outcome(Supplier<Object> call) {
        try {
            return call.get();
        } catch (FirnRefusedException refused) {
            return refused.reason();
        }
    }
}
