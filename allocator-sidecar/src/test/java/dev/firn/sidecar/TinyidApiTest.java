package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.encoding.Format;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.TestOperator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TinyidApiTest extends EmbeddedSidecarFixture {
    private static final String API = "/tinyid/id/";

    @Test
    void servesIdsInTinyidsBodies() {
        startWithIds("test=tickets");
        assertThat(get(API + "nextId?bizType=test&token=any").body())
                .isEqualTo("{\"data\":[1],\"code\":200,\"message\":\"\"}");
        assertThat(get(API + "nextIdSimple?bizType=test&batchSize=3").body()).isEqualTo("2,3,4");
        assertThat(get(API + "nextId?bizType=test&batchSize=-1").body())
                .isEqualTo("{\"data\":[],\"code\":200,\"message\":\"\"}");
        assertThat(get(API + "nextIdSimple?bizType=test&batchSize=0").body()).isEmpty();
        assertThat(get(API + "nextId?bizType=test&batchSize=x").status()).isEqualTo(400);
        assertThat(get(API + "nextId?bizType=test&batchSize=100001").json().getJsonArray("data"))
                .hasSize(100_000);
    }

    @Test
    void readsAFormAndNeverLogsTheToken() {
        startWithIds("test=tickets");
        String form = "bizType=test&token=hush&batchSize=2";
        Answer answer = connect()
                .send(Connection.request(
                                "POST",
                                API + "nextIdSimple",
                                "Content-Type: application/x-www-form-urlencoded",
                                "Content-Length: " + form.length())
                        + form)
                .read();
        assertThat(answer.body()).isEqualTo("1,2");
        assertThat(logLines).isNotEmpty().noneMatch(line -> line.contains("hush"));
    }

    @Test
    void errorsAreCodesOrAnEmptyBodyUnder200() {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(1, 1, 1));
        startWithIds("test=tickets");
        get("/v1/ids/test").id();
        for (String path : List.of("nextId", "nextSegmentId")) {
            assertThat(get(API + path + "?bizType=nope").body())
                    .isEqualTo("{\"data\":null,\"code\":5,\"message\":\"token is error\"}");
            assertThat(get(API + path + "?bizType=test").body())
                    .startsWith("{\"data\":null,\"code\":6,")
                    .contains("Raise spec.max");
            Answer simple = get(API + path + "Simple?bizType=test");
            assertThat(List.of(simple.status(), simple.body(), simple.headers().get("firn-reason")))
                    .containsExactly(200, "", "PoolSpent");
        }
    }

    @Test
    void aRangeLeavesOutItsStart() {
        startWithIds("test=tickets");
        assertThat(get(API + "nextSegmentId?bizType=test")
                        .json()
                        .getJsonObject("data")
                        .encode())
                .isEqualTo("{\"currentId\":0,\"loadingId\":200,\"maxId\":1000,\"delta\":1,\"remainder\":0}");
        assertThat(get("/v1/ids/test").id()).isEqualTo(1_001);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "3, 0", "3, 4"})
    void clientsThatCountThroughRangesOverlapNeitherThemselvesNorDirectCallers(int clusters, int randomGaps) {
        CommonSettings common = new CommonSettings(
                List.of(),
                List.of(),
                CommonSettings.DEFAULT.encoding(),
                new ClusterShare(clusters - 1, clusters, false));
        operator.declare(
                TestOperator.TICKETS,
                new PoolSettings(
                        OptionalLong.of(1),
                        Long.MAX_VALUE,
                        1_000_000,
                        700,
                        5_000,
                        1_000,
                        randomGaps,
                        Optional.empty(),
                        common));
        startWithIds("test=tickets");
        Supplier<LongStream> direct =
                () -> LongStream.of(get("/v1/ids/test?count=333").ids());
        List<CompletableFuture<long[]>> callers = Stream.<Supplier<LongStream>>of(
                        this::countThroughARange, this::countThroughARange, direct, direct)
                .map(draw -> CompletableFuture.supplyAsync(() -> Stream.generate(draw)
                        .limit(60)
                        .flatMapToLong(ids -> ids)
                        .toArray()))
                .toList();
        List<long[]> drawn = callers.stream().map(CompletableFuture::join).toList();
        Ids.assertRisingAndUnique(drawn);
        assertThat(drawn.stream()
                        .flatMapToLong(LongStream::of)
                        .map(id -> id % clusters)
                        .distinct())
                .containsExactly(clusters - 1L);
    }

    @Test
    void aResourceWithAnEncodingHandsOutNoRange() {
        operator.declare(
                TestOperator.TICKETS,
                Specs.encoded(new EncodingSettings(Format.Base62, "", Optional.empty()), Specs.poolFrom(1)));
        startWithIds("test=tickets");
        assertThat(get(API + "nextIdSimple?bizType=test").body()).isEqualTo("00000000001");
        assertThat(Stream.of("nextId", "nextSegmentId")
                        .map(path -> get(API + path + "?bizType=test").json().getInteger("code")))
                .containsOnly(6);
    }

    /** As Tinyid's client does: by POST with no body, then every ID above currentId that has the remainder. */
    private LongStream countThroughARange() {
        try (Connection connection = Connection.to(port)) {
            String body = connection
                    .send(Connection.request(
                            "POST", API + "nextSegmentIdSimple?token=t&bizType=test", "Content-Length: 0"))
                    .read()
                    .body();
            long[] range =
                    Stream.of(body.split(",", -1)).mapToLong(Long::parseLong).toArray();
            assertThat(range[1]).isBetween(range[0], range[2]);
            return LongStream.rangeClosed(range[0] + 1, range[2]).filter(id -> id % range[3] == range[4]);
        }
    }
}
