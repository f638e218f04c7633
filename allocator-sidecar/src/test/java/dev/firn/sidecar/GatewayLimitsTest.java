package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each test the desk misbehaves, and the shop must still be served from the same pool. */
class GatewayLimitsTest extends GatewayFixture {
    @Test
    void aFloodIsHeldToItsKeysRateByEveryApi() throws IOException {
        startWithDeskLimits("idsPerSecond: 1");
        RedisCaller flood = redis(DESK);

        // The first batch leaves a debt that outlasts the test.
        assertThat(flood.ids("tickets", 1_000)).hasSize(1_000);
        flood.send(RedisCaller.encode("INCR tickets").repeat(200));
        assertThat(Stream.generate(flood::read).limit(200))
                .allMatch(reply -> reply.toString().startsWith("-KeyRateLimited"));
        for (String path : List.of(
                "/v1/ids/tickets",
                "/v1/ids/tickets/runs?count=9",
                "/v1/ids/tickets/pairs",
                "/v1/uuid",
                "/api/segment/get/tickets",
                "/tinyid/id/nextId?bizType=tickets",
                "/tinyid/id/nextSegmentId?bizType=tickets")) {
            Answer refused = getAs(DESK, path);
            assertThat(refused.status()).as(path).isEqualTo(429);
            assertThat(Integer.parseInt(refused.headers().get("retry-after"))).isBetween(900, 1_000);
        }

        assertThat(getAs(SHOP, "/v1/ids/tickets").id()).isEqualTo(1_001);
        assertThat(metrics())
                .contains(
                        "firn_key_ids_issued_total{key=\"desk\"} 1000\n",
                        "firn_key_refusals_total{key=\"desk\",reason=\"KeyRateLimited\"} 207\n",
                        "firn_key_ids_issued_total{key=\"shop\"} 1\n");
    }

    @Test
    void aCallerThatAcceptsFewerIdsGetsWhatItsRateAllows() throws IOException {
        startWithDeskLimits("idsPerSecond: 50");

        assertThat(getAs(DESK, "/v1/ids/tickets/pairs?count=100000").body().lines())
                .hasSize(50);
    }

    @Test
    void idleConnectionsUseUpOnlyTheirOwnKey() throws IOException {
        startWithDeskLimits("connections: 3");
        List<RedisCaller> idle = Stream.generate(() -> redis(DESK)).limit(3).toList();

        getAs(DESK, "/v1/ids/tickets").assertProblem(429, "KeyRateLimited", "limits.connections of 3");
        assertThat(redis().call("AUTH " + DESK)).asString().startsWith("-KeyRateLimited");
        assertThat(redis(SHOP).incr("tickets")).isEqualTo(1);

        idle.get(0).connection().close();
        awaitMetric("firn_key_connections{key=\"desk\"} 2");
        assertThat(getAs(DESK, "/v1/ids/tickets").id()).isEqualTo(2);
    }

    @Test
    void aCrowdWithNoKeyTakesThePlaceOfNoCallerWithOne() throws IOException {
        startGateway(KEYS);
        RedisCaller before = redis(DESK);

        List<Connection> crowd = IntStream.range(0, 1_500)
                .mapToObj(i -> i % 2 == 0 ? http() : redis().connection())
                .toList();

        awaitMetric("firn_connections_refused_total " + (1_500 - 1_023));
        assertThatThrownBy(crowd.get(0)::read).hasMessageContaining("hung up");
        assertThat(List.of(
                        before.incr("tickets"),
                        getAs(SHOP, "/v1/ids/tickets").id(),
                        redis(SHOP).incr("tickets")))
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void waitingRequestsFillOnlyTheirKeysPartOfTheQueue() throws IOException {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(Long.MAX_VALUE, 10, 1_000_000));
        startWithDeskLimits("waitingRequests: 4");
        operator.delayWrites(500);
        List<Connection> waiting = Stream.generate(() -> http().send(requestAs(DESK, "/v1/ids/tickets?count=20000")))
                .limit(4)
                .toList();
        awaitMetric("firn_key_waiting_requests{key=\"desk\"} 4");

        getAs(DESK, "/v1/ids/tickets?count=1000").assertProblem(429, "KeyRateLimited", "limits.waitingRequests of 4");
        waiting.subList(1, 4).forEach(Connection::close);
        operator.delayWrites(0);

        assertThat(getAs(SHOP, "/v1/ids/tickets?count=1000").ids()).hasSize(1_000);
        assertThat(waiting.get(0).read().ids()).hasSize(20_000);
        awaitMetric("firn_key_waiting_requests{key=\"desk\"} 0");
    }

    @Test
    void keysTakeTurnsWhileAPoolIsShortOfIds() throws IOException {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(Long.MAX_VALUE, 1_000, 1_000));
        startGateway(KEYS);
        operator.delayWrites(500);
        List<Connection> crowd = Stream.generate(() -> http().send(requestAs(DESK, "/v1/ids/tickets?count=1000")))
                .limit(90)
                .toList();
        await().untilAsserted(() ->
                assertThat(metrics()).containsPattern("firn_key_waiting_requests\\{key=\"desk\"} [5-8][0-9]\n"));
        Connection latecomer = http().send(requestAs(SHOP, "/v1/ids/tickets?count=1000"));
        awaitMetric("firn_key_waiting_requests{key=\"shop\"} 1");
        crowd.subList(10, 20).forEach(Connection::close);
        operator.delayWrites(0);

        assertThat(latecomer.read().ids()[0]).isLessThan(45_000);
        Ids.assertRisingAndUnique(
                crowd.stream().skip(20).map(caller -> caller.read().ids()).toList());
        awaitMetric("firn_key_waiting_requests{key=\"desk\"} 0");
    }

    @Test
    void aRefusalReachesAllOfAKeysWaitingRequests() throws IOException {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(1_500, 10, 1_000));
        startGateway(KEYS);
        operator.delayWrites(100);

        List<Connection> crowd = Stream.generate(() -> http().send(requestAs(DESK, "/v1/ids/tickets?count=2000")))
                .limit(20)
                .toList();

        crowd.forEach(caller -> caller.read().assertProblem(503, "PoolSpent", "tickets"));
        awaitMetric("firn_key_waiting_requests{key=\"desk\"} 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unreadBatchesFillOnlyTheirKeysMemory(boolean byRedis) throws IOException {
        operator.declare(TestOperator.TICKETS, TestOperator.poolWithGaps());
        startWithDeskLimits("memoryMiB: 1, idsPerSecond: 100000000");
        String batch = "/v1/ids/tickets?count=100000";
        List<Connection> slow = Stream.generate(() -> byRedis
                        ? redis(DESK)
                                .send(RedisCaller.encode("IDS tickets 100000"))
                                .connection()
                        : http().send(requestAs(DESK, batch)))
                .limit(10)
                .toList();
        awaitMetric("firn_key_ids_issued_total{key=\"desk\"} 1000000");

        getAs(DESK, batch).assertProblem(503, "Overloaded", "large batches");
        assertThat(getAs(SHOP, batch).ids()).hasSize(100_000);

        slow.forEach(Connection::close);
        awaitMetric("firn_key_memory_bytes{key=\"desk\"} 0");
    }

    @Test
    void hugeHeadersWithNoKeyLeaveRoomForThoseWithOne() throws IOException {
        startGateway(KEYS);
        String headers = "a:b\r\n".repeat(1_500);
        Connection keyed = http();
        keyed.send(requestAs(SHOP, "/v1/ids/tickets")).read().id();

        IntStream.range(0, 40).forEach(i -> http().send("GET / HTTP/1.1\r\n" + headers));

        await().untilAsserted(
                        () -> assertThat(metrics()).containsPattern("\nfirn_connections_refused_total [1-4][0-9]\n"));
        assertThat(keyed.send(requestAs(SHOP, "/v1/ids/tickets").replace("Host", headers + "Host"))
                        .read()
                        .id())
                .isEqualTo(2);
        assertThat(getAs(DESK, "/v1/ids/tickets").id()).isEqualTo(3);
    }

    @Test
    void aStopEndsEachConnectionAfterAReplyAndThenReleasesTheWorkerId() throws IOException {
        drain = Duration.ofSeconds(2);
        Gateway gateway = startGateway(KEYS);
        Connection open = http();
        RedisCaller redis = redis(SHOP);
        assertThat(Connection.get(port + 1, "/readyz").status()).isEqualTo(200);

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(gateway::close);
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> Connection.get(port + 1, "/readyz").status() == 503);

        Answer last = open.send(requestAs(SHOP, "/v1/ids/orders?count=5000")).read();
        assertThat(last.ids()).hasSize(5_000);
        assertThat(last.headers()).containsEntry("connection", "close");
        assertThatThrownBy(open::read).hasMessageContaining("hung up");
        assertThat(getAs(SHOP, "/v1/ids/orders").id()).isLessThan(redis.incr("orders"));
        stopped.join();
        assertThat(operator.heldWorkers(TestOperator.ORDERS)).isEmpty();
    }

    private void startWithDeskLimits(String limits) throws IOException {
        startGateway(KEYS.replace("planned]", "planned], limits: {" + limits + "}"));
    }
}
