package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.encoding.Template;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicIdsTest extends EmbeddedSidecarFixture {
    private static final String SECRET = "a key of enough length";
    private static final Optional<EncodingSettings.Scramble> SCRAMBLE =
            Optional.of(new EncodingSettings.Scramble("firn", "key", ScrambleKey.fingerprint(SECRET), 1));

    @Test
    void everyPathServesThePublicFormButRuns() {
        String prefix = "o".repeat(TextForm.MAX_PREFIX_CHARS);
        operator.declare(
                TestOperator.ORDERS,
                Specs.encoded(
                        new EncodingSettings(Format.Base32, prefix, Optional.empty()), GeneratorSettings.DEFAULT));
        startWithIds("orders");
        RedisCaller redis = connectRedis();

        List<String> ids = new ArrayList<>(List.of(get("/v1/ids/orders").body()));
        ids.addAll(get("/v1/ids/orders?count=5000").body().lines().toList());
        ids.add(get("/v1/ids/orders", "Accept: application/json")
                .json()
                .getJsonArray("ids")
                .getString(0));
        ids.add(redis.call("INCR orders").toString().replace("$", ""));
        ((List<?>) redis.call("IDS orders 500"))
                .forEach(id -> ids.add(id.toString().replace("$", "")));
        ids.add(get("/api/snowflake/get/any").body());
        assertThat(ids)
                .hasSize(5_504)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches(prefix + "[0-9A-Z]{13}"));

        String raw = get("/v1/ids/orders/runs")
                .json()
                .getJsonArray("runs")
                .getJsonObject(0)
                .getString("first");
        String encoded = get("/v1/ids/orders/encode/" + raw).body();
        assertThat(encoded).isGreaterThan(ids.get(ids.size() - 1));
        assertThat(get("/v1/ids/orders/decode/" + encoded.toLowerCase(Locale.ROOT))
                        .json()
                        .getString("id"))
                .isEqualTo(raw);
        get("/v1/ids/orders/decode/" + raw).assertProblem(400, "BadRequest", "Base32", prefix);
    }

    @Test
    void theLongestTemplateFitsEveryReply() {
        String head = "A/" + "b".repeat(Template.MAX_CHARS - "A/{number}.c".length());
        operator.declare(
                TestOperator.ORDERS,
                Specs.encoded(
                        Specs.encoding(Format.Decimal, 19, head + "{number}.c", true), GeneratorSettings.DEFAULT));
        startWithIds("orders");

        List<String> ids =
                new ArrayList<>(get("/v1/ids/orders?count=500").body().lines().toList());
        ((List<?>) connectRedis().call("IDS orders 500"))
                .forEach(id -> ids.add(id.toString().replace("$", "")));
        assertThat(ids)
                .hasSize(1_000)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(id -> id.length() == TextForm.MAX_CHARS);
        String last = ids.get(999);
        String raw =
                get("/v1/ids/orders/decode/" + last.replace("/", "%2F")).json().getString("id");
        assertThat(get("/v1/ids/orders/encode/" + raw).body()).isEqualTo(last);
    }

    @Test
    void aPaddedNumberIsTextInEveryProtocol() {
        operator.declare(
                TestOperator.TICKETS,
                Specs.encoded(Specs.encoding(Format.Decimal, 5, "", false), Specs.pool(1, 99_999, 1_000)));
        startWithIds("tickets");

        assertThat(get("/v1/ids/tickets").body()).isEqualTo("00001");
        assertThat(connectRedis().call("INCR tickets")).isEqualTo("00002");
        assertThat(get("/api/segment/get/tickets").body()).isEqualTo("00003");
        assertThat(get("/tinyid/id/nextIdSimple?bizType=tickets&token=t&batchSize=2")
                        .body())
                .isEqualTo("00004,00005");
        assertThat(get("/tinyid/id/nextId?bizType=tickets&token=t").body()).contains("Use nextIdSimple");
        assertThat(get("/v1/ids/tickets/form").json().getMap())
                .containsEntry("width", "5")
                .doesNotContainKeys("format", "prefix");
        get("/v1/ids/tickets/decode/1").assertProblem(400, "BadRequest", "5 digits of Decimal");
        get("/v1/ids/tickets/encode/100000").assertProblem(400, "BadRequest", "100000");
    }

    @Test
    void aClientLearnsTheFormAndBothSpellingsButNotTheKey() {
        operator.sources.secretsByKey.put("key", SECRET);
        operator.declare(
                TestOperator.TICKETS,
                Specs.encoded(new EncodingSettings(Format.Base62, "t_", SCRAMBLE), Specs.pool(1, 5, 1_000)));
        startWithIds("tickets");

        assertThat(get("/v1/ids/tickets/form").body())
                .isEqualTo("{\"format\":\"Base62\",\"prefix\":\"t_\",\"scrambled\":true,\"max\":\"5\"}");
        assertThat(get("/v1/ids/tickets/pairs?count=9").body().lines())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 5)
                        .mapToObj(raw ->
                                raw + " " + get("/v1/ids/tickets/encode/" + raw).body())
                        .toList());
    }

    @Test
    void aScrambledPoolCannotPromiseIdsAboveASeed() {
        startWithScrambledTickets();
        RedisCaller redis = connectRedis();

        assertThat(redis.ids("tickets", 10)).hasSize(10);
        assertThat(redis.call("SETNX tickets 5")).asString().contains("scrambled");
        assertThat(redis.call("SETNX tickets 0")).isEqualTo(0L);
    }

    @Test
    void aScrambledPoolYieldsEachOfItsNumbersOnceOverAllPaths() {
        startWithScrambledTickets();
        RedisCaller redis = connectRedis();

        long[] ids = Stream.of(
                        new long[] {
                            get("/v1/ids/tickets").id(),
                            redis.incr("tickets"),
                            get("/api/segment/get/tickets").id(),
                            get("/tinyid/id/nextIdSimple?bizType=tickets").id()
                        },
                        redis.ids("tickets", 496),
                        get("/v1/ids/tickets?count=500").ids())
                .flatMapToLong(LongStream::of)
                .toArray();
        long[] all = LongStream.rangeClosed(1, 1_000).toArray();
        assertThat(ids).isNotEqualTo(all).containsExactlyInAnyOrder(all);
        assertThat(get("/v1/ids/tickets/decode/" + ids[0]).json().getString("id"))
                .isEqualTo("1");
        get("/v1/ids/tickets/encode/1001").assertProblem(400, "BadRequest", "can issue");

        String shown = logLines
                + metrics()
                + get("/v1/status").body()
                + Connection.get(port + 1, "/status").body();
        assertThat(shown)
                .doesNotContain(SECRET, ScrambleKey.derive(SECRET, 1, 1).aesHex());
    }

    @Test
    void aScrambledPoolGivesRawIdsOnlyWhenAskedByNameAndARefusalCostsNone() {
        startWithScrambledTickets();

        get("/v1/ids/tickets/runs").assertProblem(400, "BadRequest", "spec.encoding.scramble", "Firn-Raw-Ids: true");
        get("/v1/ids/tickets/runs", "Firn-Raw-Ids: false").assertProblem(400, "BadRequest", "rawIds");
        assertThat(get("/v1/ids/tickets/runs?count=3", "Firn-Raw-Ids: true").body())
                .isEqualTo("{\"runs\":[{\"first\":\"1\",\"count\":3,\"stride\":1}]}");
        assertThat(get("/tinyid/id/nextSegmentIdSimple?bizType=tickets").body()).isEmpty();
    }

    @Test
    void rawIdsAreRefusedToARequestThatCameBeforeTheFirstGrant() {
        operator.sources.secretsByKey.put("key", SECRET);
        operator.declare(
                TestOperator.ORDERS,
                Specs.encoded(new EncodingSettings(Format.Decimal, "", SCRAMBLE), GeneratorSettings.DEFAULT));
        CompletableFuture<Void> asked = new CompletableFuture<>();
        start(options("orders"), request -> asked.thenCompose(now -> operator.send(request)));
        CompletableFuture<Answer> answer = CompletableFuture.supplyAsync(() -> get("/v1/ids/orders/runs"));
        await().until(() -> metrics().lines().anyMatch(line -> line.matches("firn_waiting_callers.* 1(\\.0)?")));

        asked.complete(null);

        answer.join().assertProblem(400, "BadRequest", "spec.encoding.scramble");
    }

    @Test
    void randomGapsVaryWithinOneBatch() {
        operator.declare(
                TestOperator.TICKETS,
                new PoolSettings(
                        OptionalLong.of(1),
                        Long.MAX_VALUE,
                        1_000_000,
                        10_000_000,
                        10_000_000,
                        1_000,
                        9,
                        Optional.empty(),
                        CommonSettings.DEFAULT));
        startWithIds("tickets");
        long[] ids = get("/v1/ids/tickets?count=1000").ids();
        assertThat(IntStream.range(1, ids.length)
                        .mapToLong(i -> ids[i] - ids[i - 1])
                        .distinct())
                .hasSizeGreaterThan(5)
                .allMatch(gap -> gap >= 1 && gap <= 10);
        Ids.assertRising(get("/v1/ids/tickets?count=100000").ids());
    }

    @Test
    void uuidsAndUlidsRiseAndNeedNoOperator() {
        start(options("orders"), request -> new CompletableFuture<>());
        Map.of(
                        "/v1/uuid",
                        "[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}",
                        "/v1/ulid",
                        "[0-7][0-9A-HJKMNP-TV-Z]{25}")
                .forEach((path, syntax) -> {
                    List<String> ids = new ArrayList<>(List.of(get(path).body()));
                    ids.addAll(get(path + "?count=3000").body().lines().toList());
                    ids.add(get(path, "Accept: application/json")
                            .json()
                            .getJsonArray("ids")
                            .getString(0));
                    assertThat(ids)
                            .hasSize(3_002)
                            .isSorted()
                            .doesNotHaveDuplicates()
                            .allMatch(id -> id.matches(syntax));
                    get(path + "?count=0").assertProblem(400, "BadRequest", "count");
                });
    }

    private void startWithScrambledTickets() {
        operator.sources.secretsByKey.put("key", SECRET);
        operator.declare(
                TestOperator.TICKETS,
                Specs.encoded(
                        new EncodingSettings(Format.Decimal, "", SCRAMBLE), TestOperator.pool(1_000, 1_000, 1_000)));
        startWithIds("tickets");
    }
}
