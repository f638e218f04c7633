package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.core.settings.PoolSettings;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.TestOperator;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsTest extends EmbeddedSidecarFixture {
    @Test
    void servesAThousandCallersFromRangesOfTenAndASlowStore() {
        operator.declare(TICKETS, TestOperator.pool(Long.MAX_VALUE, 10, PoolSettings.DEFAULT.stepMax()));
        operator.delayWrites(50);
        startStocked("tickets");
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
    void doesNotMistakeManyPromptReadersOfSmallBatchesForSlowOnes() {
        startStocked("orders");
        List<Connection> callers = Stream.generate(this::connect).limit(500).toList();

        callers.forEach(caller -> caller.send(Connection.request("GET", "/v1/ids/orders?count=1000")));

        Ids.assertRisingAndUnique(
                callers.stream().map(caller -> caller.read().ids()).toList());
    }

    @Test
    void refusesOversizedAndMalformedRequestsAndHangsUp() {
        startStocked("orders");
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
        startStocked("orders");
        List<Connection> admitted = Stream.generate(this::connect).limit(2_048).toList();
        await().until(() -> metrics().contains("firn_connections 2048\n"));

        assertThatThrownBy(() -> get("/v1/ids/orders")).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> Connection.get(port, "/v1/ids/orders")).isInstanceOf(UncheckedIOException.class);
        assertThat(metrics()).contains("firn_connections_refused_total 2\n");
        assertThat(admitted.get(0).get("/v1/ids/orders").id()).isPositive();

        admitted.get(0).close();
        await().until(() -> metrics().contains("firn_connections 2047\n"));
        assertThat(get("/v1/ids/orders").id()).isPositive();
    }

    @Test
    void limitsSlowReadersOfLargeBatchesWithoutHoldingUpOthers() {
        startStocked("tickets");
        List<Connection> slow = Stream.generate(
                        () -> connect().send(Connection.request("GET", "/v1/ids/tickets?count=100000")))
                .limit(128)
                .toList();
        await().atMost(Duration.ofSeconds(25))
                .until(() -> metrics().contains("firn_ids_issued_total{resource=\"shop/tickets\"} 12800000\n"));

        get("/v1/ids/tickets?count=100000").assertProblem(503, "Overloaded", "128 large batches");
        assertThat(get("/v1/ids/tickets").id()).isPositive();
        assertThat(slow.get(0).read().ids()).hasSize(100_000);

        slow.forEach(Connection::close);
        await().until(() -> metrics().contains("firn_connections 0\n"));
        List<Connection> next = Stream.generate(
                        () -> connect().send(Connection.request("GET", "/v1/ids/tickets?count=100000")))
                .limit(3)
                .toList();
        next.forEach(reader -> assertThat(reader.read().ids()).hasSize(100_000));
        assertThat(logLines).noneMatch(line -> line.contains("Unexpected"));
    }

    @Test
    void answersPipelinedRequestsInOrderAndOnlyAsFastAsTheyAreRead() {
        operator.declare(TICKETS, TestOperator.pool(Long.MAX_VALUE, 1_000_000, 1_000_000));
        startStocked("tickets");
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
