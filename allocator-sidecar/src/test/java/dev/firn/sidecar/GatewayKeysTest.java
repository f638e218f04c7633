package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.model.protocol.Request;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.RedisCaller;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class GatewayKeysTest extends GatewayFixture {
    private static final String WRONG = "a-secret-that-no-key-has";

    /** Every path that takes a name, with NAME in its place. */
    private static final List<String> PATHS = List.of(
            "/v1/ids/NAME",
            "/v1/ids/NAME?count=5",
            "/v1/ids/NAME/runs",
            "/v1/ids/NAME/pairs",
            "/v1/ids/NAME/form",
            "/v1/ids/NAME/decode/1",
            "/v1/ids/NAME/encode/1",
            "/api/segment/get/NAME",
            "/tinyid/id/nextId?bizType=NAME",
            "/tinyid/id/nextIdSimple?bizType=NAME",
            "/tinyid/id/nextSegmentId?bizType=NAME",
            "/tinyid/id/nextSegmentIdSimple?bizType=NAME");

    @Test
    void takesAKeyInEachOfItsForms() throws IOException {
        startGateway(KEYS);
        RedisCaller byHello = redis();
        RedisCaller withUser = redis();
        assertThat(byHello.call("HELLO 2 AUTH default " + DESK)).isInstanceOf(List.class);
        assertThat(withUser.call("AUTH desk " + DESK)).isEqualTo("+OK");

        assertThat(List.of(
                        getAs(DESK, "/v1/ids/tickets").id(),
                        getAs(DESK, "/api/segment/get/tickets").id(),
                        http().get("/tinyid/id/nextIdSimple?bizType=tickets&token=" + DESK)
                                .id(),
                        redis(DESK).incr("tickets"),
                        byHello.incr("tickets"),
                        withUser.incr("tickets")))
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(PATHS)
                .allSatisfy(path -> assertThat(
                                getAs(DESK, path.replace("NAME", "tickets")).status())
                        .isEqualTo(200));
        assertThat(getAs(SHOP, "/api/snowflake/get/any").id()).isPositive();
    }

    @Test
    void jedisAndLettuceTakeAKeyAsTheirPassword() throws IOException {
        startGateway(KEYS);
        String url = "redis://:%s@127.0.0.1:" + (port + 2);

        try (Jedis jedis = new Jedis(URI.create(url.formatted(DESK)));
                RedisClient lettuce = RedisClient.create()) {
            assertThat(jedis.incr("tickets")).isEqualTo(1);
            assertThat(lettuce.connect(RedisURI.create(url.formatted(DESK)))
                            .sync()
                            .incr("tickets"))
                    .isEqualTo(2);
            assertThatThrownBy(() -> lettuce.connect(RedisURI.create(url.formatted(WRONG))))
                    .hasStackTraceContaining("InvalidKey");
            assertThatThrownBy(() -> new Jedis(URI.create(url.formatted(WRONG))).incr("tickets"))
                    .hasMessageContaining("InvalidKey");
        }
    }

    @Test
    void refusesAlikeWhetherOrNotANameExists() throws IOException {
        startGateway(KEYS);
        int requestsBefore = lookups();

        for (String path : PATHS) {
            assertRefusedAlike(401, path, target -> http().get(target));
            assertRefusedAlike(401, path, target -> getAs(WRONG, target));
            assertRefusedAlike(403, path, target -> getAs(DESK, target));
        }
        for (String command : List.of("INCR NAME", "INCRBY NAME 1", "IDS NAME 5", "EXISTS NAME", "SETNX NAME 0")) {
            for (Map.Entry<String, RedisCaller> caller : Map.of(
                            "-InvalidKey ", redis(), "-NameNotAllowed ", redis(DESK))
                    .entrySet()) {
                redis(SHOP).incr("orders");
                assertThat(caller.getValue().call(command.replace("NAME", "orders")))
                        .isEqualTo(caller.getValue().call(command.replace("NAME", "nobody")))
                        .asString()
                        .startsWith(caller.getKey());
            }
        }
        assertThat(getAs(DESK, "/api/snowflake/get/any").status()).isEqualTo(403);
        assertThat(Stream.of("/v1/status", "/v1/uuid", "/v1/ulid", "/decodeSnowflakeId?snowflakeId=1", "/"))
                .allSatisfy(path -> http().get(path).assertProblem(401, "InvalidKey", "Bearer"));
        assertThat(lookups()).as("lookups, whose time would tell").isEqualTo(requestsBefore);
    }

    @Test
    void showsAKeyOnlyItsOwnNamesAndTheStatusPortNone() throws IOException {
        startGateway(KEYS);

        assertThat(getAs(DESK, "/v1/status").json().getJsonObject("names").fieldNames())
                .containsExactly("tickets");
        Answer unknown = getAs(DESK, "/v1/ids/planned");
        assertThat(unknown.status()).isEqualTo(404);
        assertThat(unknown.body()).contains("UnknownName").doesNotContain("orders");
        assertThat(Stream.of("/", "/status", "/metrics", "/readyz", "/startupz"))
                .allSatisfy(path ->
                        assertThat(Connection.get(port + 1, path).body()).doesNotContain("orders", "tickets"));
        assertThat(metrics()).contains("firn_ready{resource=\"1\"} 1\n", "firn_ready{resource=\"2\"} 1\n");
    }

    @Test
    void opensOnlyTheListedNamesToAnonymousCallers() throws IOException {
        startGateway(KEYS + "anonymous: {names: [tickets]}");

        assertThat(List.of(
                        http().get("/api/segment/get/tickets").id(),
                        redis().incr("tickets"),
                        http().get("/tinyid/id/nextIdSimple?bizType=tickets&token=old")
                                .id()))
                .containsExactly(1L, 2L, 3L);
        assertRefusedAlike(401, "/api/segment/get/NAME", target -> http().get(target));
        getAs(WRONG, "/v1/ids/tickets").assertProblem(401, "InvalidKey", "wrong");
        assertThat(metrics()).contains("firn_key_ids_issued_total{key=\"anonymous\"} 3\n");
    }

    @Test
    void anEditAppliesToOpenConnectionsAndABadOneChangesNothing() throws IOException {
        String next = "the-next-secret-of-the-desk";
        startGateway(KEYS);
        RedisCaller oldSecret = redis(DESK);
        RedisCaller narrowed = redis(SHOP);
        Connection http = http();
        oldSecret.incr("tickets");
        narrowed.incr("orders");
        http.send(requestAs(DESK, "/v1/ids/tickets")).read().id();

        writeKeys(KEYS.replace(DESK, DESK + ", " + next));
        await().until(() -> getAs(next, "/v1/status").status() == 200);
        RedisCaller newSecret = redis(next);

        writeKeys(KEYS.replace("secrets: [" + DESK, "secret: [" + next));
        awaitMetric("firn_reload_failing{file=\"keys\"} 1");
        assertThat(logLines)
                .anyMatch(line ->
                        line.contains("keys.yaml, line 2: use only the fields secrets") && line.contains("last good"));
        assertThat(oldSecret.incr("tickets")).isEqualTo(3);

        writeKeys(KEYS.replace(DESK, next).replace("\"*\"", "tickets"));
        await().until(() -> getAs(DESK, "/v1/status").status() == 401);
        assertThat(oldSecret.call("INCR tickets")).asString().startsWith("-InvalidKey");
        assertThat(narrowed.call("INCR orders")).asString().startsWith("-NameNotAllowed");
        assertThat(http.send(requestAs(DESK, "/v1/ids/tickets")).read().status())
                .isEqualTo(401);
        assertThat(newSecret.incr("tickets")).isEqualTo(4);
        awaitMetric("firn_key_connections{key=\"desk\"} 1");
        assertThat(metrics())
                .contains("firn_reload_failing{file=\"keys\"} 0\n", "firn_key_ids_issued_total{key=\"desk\"} 4\n");
        assertThat(logLines.toString()).doesNotContain(DESK, next);
    }

    @Test
    void repeatsNoSecretInAnErrorALogOrAMetric() throws IOException {
        startGateway(KEYS);

        List<Object> said = List.of(
                getAs(WRONG, "/v1/ids/tickets"),
                getAs(DESK, "/v1/ids/tickets?token=" + DESK),
                getAs(DESK, "/v1/ids/tickets/form?key=" + DESK),
                http().get("/tinyid/id/nextId?bizType=orders&token=" + DESK),
                http().get("/tinyid/id/nextId?bizType=tickets&batchSize=x&token=" + WRONG),
                redis().call("AUTH " + WRONG),
                redis().call("AUTH a b " + WRONG),
                redis().call("HELLO 3 AUTH " + DESK),
                redis().call("HELLO 3 AUTH default " + WRONG),
                redis().send("AUTH " + DESK + "\r\n").read(),
                metrics(),
                logLines);

        assertThat(said.toString()).contains("InvalidKey", "BadRequest").doesNotContain(DESK, WRONG);
    }

    @Test
    void namesItsReplicaInTheRepliesThatTheJavaClientCompares() throws IOException {
        startGateway(KEYS);

        assertThat(getAs(DESK, "/v1/ids/tickets/runs").headers().get("firn-replica"))
                .isNotBlank()
                .isEqualTo(getAs(SHOP, "/v1/ids/orders/pairs").headers().get("firn-replica"));
    }

    @Test
    void doesNotStartWithBadKeys() {
        assertThatThrownBy(() -> startGateway("desk: {secrets: [short], names: [tickets]}"))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("keys.yaml, line 1", "16 to 256");
    }

    /** The two names have one length, and a reply may differ only in repeating the path and the time. */
    private static void assertRefusedAlike(int status, String path, Function<String, Answer> get) {
        List<Answer> answers = Stream.of("orders", "nobody")
                .map(name -> {
                    Answer answer = get.apply(path.replace("NAME", name));
                    return new Answer(
                            answer.status(),
                            answer.headers(),
                            answer.body().replace("/get/" + name, "").replaceAll("[0-9]{13}", ""));
                })
                .toList();
        assertThat(answers.get(0)).isEqualTo(answers.get(1)).asString().doesNotContain("orders", "tickets");
        assertThat(answers.get(0).status()).as(path).isEqualTo(status);
    }

    private int lookups() {
        return (int) operator.requests().stream()
                .filter(Request.Lookup.class::isInstance)
                .count();
    }
}
