package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.model.settings.PoolSettings;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest extends EmbeddedSidecarFixture {
    @Test
    void servesAThousandCallersFromRangesOfTenAndASlowStore() {
        operator.declare(TICKETS, TestOperator.pool(Long.MAX_VALUE, 10, PoolSettings.DEFAULT.stepMax()));
        operator.delayWrites(50);
        startWithIds("tickets");
        List<Connection> callers = Stream.generate(this::connect).limit(1_000).toList();

        LongStream.Builder ids = LongStream.builder();
        for (int round = 0; round < 5; round++) {
            callers.forEach(caller -> caller.send(Connection.request("GET", "/v1/ids/tickets")));
            callers.forEach(caller -> ids.add(caller.read().id()));
        }

        assertThat(ids.build().sorted().toArray())
                .isEqualTo(LongStream.rangeClosed(1, 5_000).toArray());
    }

    @Test
    void servesBatchesToHundredsOfCallersAtOnce() {
        startWithIds("orders");
        List<Connection> callers = Stream.generate(this::connect).limit(500).toList();

        callers.forEach(caller -> caller.send(Connection.request("GET", "/v1/ids/orders?count=1000")));

        Ids.assertRisingAndUnique(
                callers.stream().map(caller -> caller.read().ids()).toList());
    }

    @Test
    void refusesOversizedAndMalformedRequestsAndHangsUp() {
        startWithIds("orders");
        String padding = "x".repeat(9_000);

        for (String request : List.of(
                Connection.request("GET", "/v1/ids/" + padding),
                Connection.request("GET", "/v1/ids/orders", "Cookie: " + padding),
                Connection.request("POST", "/v1/ids/orders", "Content-Length: 1000000000") + padding,
                Connection.request("POST", "/v1/ids/orders", "Transfer-Encoding: chunked") + "2328\r\n" + padding
                        + "\r\n0\r\n\r\n",
                "INCR orders\r\n\r\n")) {
            Connection connection = connect();
            connection.send(request).read().assertProblem(400, "BadRequest", "8192");
            assertThatThrownBy(connection::read).isInstanceOf(UncheckedIOException.class);
        }
        assertThat(metrics()).contains("firn_ids_issued_total{resource=\"shop/orders\"} 0\n");
        assertThat(logLines).noneMatch(line -> line.contains("Unexpected"));
    }

    @Test
    void closesConnectionsOverTheLimitAndStillAnswersProbes() {
        startWithIds("orders");
        List<Connection> admitted = Stream.generate(this::connect).limit(1_024).toList();
        await().until(() -> metrics().contains("firn_connections 1024\n"));

        assertThatThrownBy(() -> get("/v1/ids/orders")).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> Connection.get(port, "/v1/ids/orders")).isInstanceOf(UncheckedIOException.class);
        assertThat(connectRedis().read()).asString().startsWith("-Overloaded 1024 connections");
        assertThat(metrics()).contains("firn_connections_refused_total 3\n");
        assertThat(admitted.get(0).get("/v1/ids/orders").id()).isPositive();

        admitted.get(0).close();
        await().until(() -> metrics().contains("firn_connections 1023\n"));
        assertThat(get("/v1/ids/orders").id()).isPositive();
    }

    @Test
    void closesLargeRequestsThatTogetherWouldFillTheHeapAndStillServesUsualOnes() {
        startWithIds("orders");
        String unfinished = "GET /v1/ids/orders HTTP/1.1\r\n" + "a:b\r\n".repeat(1_500);
        List<Connection> large = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            large.add(connect().send(unfinished));
        }

        // Twenty fit, and fewer are left if several are closed at once.
        await().untilAsserted(
                        () -> assertThat(metrics()).containsPattern("\nfirn_connections_refused_total [2-4][0-9]\n"));
        assertThat(get("/v1/ids/orders").id()).isPositive();

        large.forEach(Connection::close);
        await().until(() -> metrics().contains("firn_connections 0\n"));
        assertThat(connect().send(unfinished + "\r\n").read().id()).isPositive();
    }

    @Test
    void slowReadersOfLargeBatchesHoldUpNoOthers() {
        startWithIds("tickets");
        List<Connection> slow = Stream.generate(
                        () -> connect().send(Connection.request("GET", "/v1/ids/tickets?count=100000")))
                .limit(128)
                .toList();
        await().atMost(Duration.ofSeconds(25))
                .until(() -> metrics().contains("firn_ids_issued_total{resource=\"shop/tickets\"} 12800000\n"));

        assertThat(get("/v1/ids/tickets?count=100000").ids()).hasSize(100_000);
        assertThat(slow.get(0).read().ids()).hasSize(100_000);

        slow.forEach(Connection::close);
        await().until(() -> metrics().contains("firn_connections 0\n"));
        assertThat(logLines).noneMatch(line -> line.contains("Unexpected"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void refusesBatchesOfManyRunsWhileTooManyAreUnread(boolean byRedis) {
        operator.declare(TICKETS, TestOperator.poolWithGaps());
        startWithIds("tickets");
        String httpBatch = Connection.request("GET", "/v1/ids/tickets?count=100000");
        List<Connection> slow = Stream.generate(() -> byRedis
                        ? connectRedis()
                                .send(RedisCaller.encode("IDS tickets 100000"))
                                .connection()
                        : connect().send(httpBatch))
                .limit(30)
                .toList();
        await().atMost(Duration.ofSeconds(25))
                .until(() -> metrics().contains("firn_ids_issued_total{resource=\"shop/tickets\"} 3000000\n"));

        get("/v1/ids/tickets?count=100000").assertProblem(503, "Overloaded", "large batches");
        RedisCaller redis = connectRedis();
        assertThat(redis.call("IDS tickets 100000")).asString().startsWith("-Overloaded Too many large batches");
        assertThat(redis.ids("tickets", 100)).hasSize(100);

        slow.forEach(Connection::close);
        await().until(() -> metrics().contains("firn_connections 1\n"));
        assertThat(redis.ids("tickets", 100_000)).hasSize(100_000);
    }

    @Test
    void answersPipelinedRequestsInOrderAndOnlyAsFastAsTheyAreRead() {
        operator.declare(TICKETS, TestOperator.pool(Long.MAX_VALUE, 1_000_000, 1_000_000));
        startWithIds("tickets");
        Connection pipeline = connect()
                .send(Connection.request("GET", "/v1/ids/tickets?count=1000").repeat(500));
        await().until(() -> metrics().contains("firn_connections 1\n"));

        assertThat(get("/v1/ids/tickets").id()).isLessThan(200_000);
        long[] ids = Stream.generate(pipeline::read)
                .limit(500)
                .flatMapToLong(answer -> LongStream.of(answer.ids()))
                .toArray();

        assertThat(ids).hasSize(500_000);
        Ids.assertRising(ids);
    }
}
