package dev.firn.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.PercentEscapes;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import dev.firn.model.testing.Tags;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest extends EmbeddedSidecarFixture {
    private static final Settings ALIASED = Specs.with(
            new CommonSettings(List.of(), List.of("User:Profile.v2"), EncodingSettings.PLAIN, ClusterShare.WHOLE),
            Specs.poolFrom(1));

    @Test
    void aNewAliasOfAListedResourceSharesItsIds() {
        startWithIds("tickets");
        operator.declare(TestOperator.TICKETS, ALIASED);
        assertThat(List.of(
                        get("/v1/ids/tickets").id(),
                        connectRedis().incr("User:Profile.v2"),
                        get("/v1/ids/User%3AProfile.v2").id()))
                .containsExactly(1L, 2L, 3L);
        get("/v1/ids/user:profile.v2").assertProblem(404, "UnknownName", "Use one of tickets");
        get("/v1/ids/orders").assertProblem(404, "UnknownName", "annotation");
    }

    @Test
    void anyTagIsServedByEveryProtocolAndKnownAfterARestart() {
        operator.declare(
                TestOperator.TICKETS,
                Specs.with(
                        new CommonSettings(List.of(), Tags.AWKWARD, EncodingSettings.PLAIN, ClusterShare.WHOLE),
                        Specs.poolFrom(1)));
        Sidecar first = startWithIds("*");
        List<Long> ids = new ArrayList<>();
        for (String tag : Tags.AWKWARD) {
            String inQuery = URLEncoder.encode(tag, UTF_8);
            String inPath = inQuery.replace("+", "%20").replace("%2B", "+");
            ids.add(get("/v1/ids/" + inPath).id());
            ids.add(get("/api/segment/get/" + inPath).id());
            ids.add(get("/tinyid/id/nextIdSimple?bizType=" + inQuery).id());
            ids.add(postForm("bizType=" + inQuery).id());
            ids.add((Long) connectRedis()
                    .send(RedisCaller.encode(List.of("INCR", tag)))
                    .read());
        }
        assertThat(ids).isEqualTo(LongStream.rangeClosed(1, ids.size()).boxed().toList());
        assertThat(get("/v1/status").json().getJsonObject("names").fieldNames())
                .containsExactlyElementsOf(Tags.AWKWARD);
        first.close();

        start(options("*"), request -> CompletableFuture.completedFuture(Reason.OperatorUnavailable.because("Down.")));
        for (String tag : Tags.AWKWARD) {
            assertThat(get("/v1/ids/" + PercentEscapes.encode(tag)).id()).isGreaterThan(ids.size());
        }
    }

    /** Tinyid's own client joins the tag to its URL as it is. The first tag has the bytes 0x85 and 0xA0. */
    @ParameterizedTest
    @ValueSource(strings = {"全部订单张", "{shop}.a@1", "a;b"})
    void aTagThatIsSentUnescapedIsServed(String tag) {
        startWithIds(tag + "=tickets");
        assertThat(List.of(
                        get("/v1/ids/" + tag).id(),
                        get("/api/segment/get/" + tag).id(),
                        get("/tinyid/id/nextIdSimple?bizType=" + tag).id(),
                        postForm("bizType=" + tag).id()))
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void anUnknownTagIsLegibleInTheReplyAndOneInGbkIsNamedAsSuch() {
        startWithIds("*");
        get("/v1/ids/订单").assertProblem(404, "UnknownName", "订单");
        assertThat(get("/api/segment/get/订单").headers().get("firn-detail")).contains("%E8%AE%A2%E5%8D%95");
        get("/v1/ids/%B6%A9%B5%A5").assertProblem(404, "UnknownName", "in UTF-8");
    }

    @Test
    void aNameTakenOverFromAnotherResourceIsNotServedFromEarlierRanges() {
        ResourceKey old = new ResourceKey("shop", "old");
        operator.declare(old, Specs.poolFrom(5_000_000));
        startWithIds("tickets");
        long olds = ((RangeGrant) operator.send(new Request.Grant(old, "0".repeat(32), OptionalInt.empty(), 1, 0))
                        .join())
                .range()
                .last();

        operator.declare(
                TestOperator.TICKETS,
                Specs.with(
                        new CommonSettings(List.of(), List.of("old"), EncodingSettings.PLAIN, ClusterShare.WHOLE),
                        Specs.poolFrom(1)));
        operator.sync(TestOperator.TICKETS);

        assertThat(get("/v1/ids/old").id()).isEqualTo(olds + 1);
    }

    @Test
    void aWildcardLoadsAResourceOnFirstUseEvenOneDeclaredLater() {
        startWithIds("*");
        assertThat(operator.requests()).isEmpty();
        assertThat(Connection.get(port + 1, "/startupz").status()).isEqualTo(200);
        get("/v1/ids/later").assertProblem(404, "UnknownName", "Namespace shop has no working", "later");
        get("/v1/ids/a%09b").assertProblem(404, "UnknownName", "cannot be a name");

        operator.declare(new ResourceKey("shop", "later"), Specs.poolFrom(7));
        await().untilAsserted(() -> assertThat(get("/v1/ids/later").id()).isEqualTo(7));
        assertThat(get("/v1/ids/orders/decode/6291476487").json().getInteger("worker"))
                .isEqualTo(5);
    }

    @Test
    void aPipelineKeepsItsOrderAcrossLookups() {
        startWithIds("*");
        RedisCaller redis = connectRedis()
                .send(Stream.of("INCR tickets", "INCR missing", "IDS missing 1", "INCR tickets", "PING")
                        .map(RedisCaller::encode)
                        .collect(Collectors.joining()));
        assertThat(Stream.generate(redis::read)
                        .limit(5)
                        .map(reply -> reply.toString().split(" ", -1)[0]))
                .containsExactly("1", "-UnknownName", "-UnknownName", "2", "+PONG");
    }

    @Test
    void aRestartKnowsWhatItHadLearntWithoutTheOperator() {
        operator.declare(TestOperator.TICKETS, ALIASED);
        Sidecar first = startWithIds("*");
        assertThat(get("/v1/ids/User:Profile.v2").id()).isEqualTo(1);
        first.close();

        start(options("*"), request -> CompletableFuture.completedFuture(Reason.OperatorUnavailable.because("Down.")));
        assertThat(get("/v1/ids/User:Profile.v2").id()).isEqualTo(2);
        get("/v1/ids/orders").assertProblem(503, "OperatorUnavailable", "Down.");
    }

    @Test
    void callersOfAMisspeltNameShareOneQuestion() {
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        AtomicInteger questions = new AtomicInteger();
        start(options("*"), request -> {
            questions.incrementAndGet();
            return answer;
        });
        List<Connection> callers = Stream.generate(() -> connect().send(Connection.request("GET", "/v1/ids/typo")))
                .limit(20)
                .toList();
        await().until(() -> metrics().contains("firn_connections 20"));
        answer.complete(Reason.UnknownName.because("None."));
        callers.forEach(caller -> caller.read().assertProblem(404, "UnknownName", "None."));
        assertThat(questions).hasValue(1);
    }

    private Answer postForm(String form) {
        String head = Connection.request(
                "POST",
                "/tinyid/id/nextIdSimple",
                "Content-Type: application/x-www-form-urlencoded",
                "Content-Length: " + form.getBytes(UTF_8).length);
        return connect().send(head + form).read();
    }
}
