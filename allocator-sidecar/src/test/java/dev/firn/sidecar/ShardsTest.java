package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShardsTest extends GatewayFixture {
    @BeforeEach
    void declareShards() {
        operator.declare(TestOperator.ORDERS, Specs.generator(Specs.sharded(6)));
    }

    @Test
    void everyPathServesRisingIdsInTheCallersShard() {
        startWithIds("orders");
        RedisCaller redis = connectRedis();
        Random random = new Random(1);
        LongStream.Builder all = LongStream.builder();
        for (int round = 0; round < 50; round++) {
            long shard = round == 0 ? 0 : Long.MAX_VALUE >>> random.nextInt(63) ^ random.nextInt(64);
            int count = 1 + random.nextInt(150);
            LongStream.Builder ids = LongStream.builder()
                    .add(get("/v1/ids/orders?shard=" + shard).id());
            LongStream.of(get("/v1/ids/orders?count=%d&shard=%d".formatted(count, shard))
                            .ids())
                    .forEach(ids);
            ids.add(Long.parseLong(get("/v1/ids/orders/runs?shard=%d&count=1".formatted(shard))
                    .json()
                    .getJsonArray("runs")
                    .getJsonObject(0)
                    .getString("first")));
            ids.add(Long.parseLong(
                    get("/v1/ids/orders/pairs?shard=" + shard).body().split(" ", -1)[0]));
            ids.add((Long) redis.call("INCR orders SHARD " + shard))
                    .add((Long) redis.call("incrby orders 1 shard " + shard));
            ((List<?>) redis.call("IDS orders %d SHARD %d".formatted(count, shard)))
                    .forEach(id -> ids.add(Long.parseLong(id.toString().replace("$", ""))));

            assertThat(ids.build().peek(all).map(id -> id % 64).toArray())
                    .hasSize(2 * count + 5)
                    .containsOnly(shard % 64);
        }
        Ids.assertRising(all.build().toArray());
    }

    @Test
    void aPipelineThatOutrunsTheSequenceKeepsEachCommandsShard() {
        startWithIds("orders");
        RedisCaller redis = connectRedis()
                .send(IntStream.range(0, 2_000)
                        .mapToObj(shard -> RedisCaller.encode("INCR orders SHARD " + shard))
                        .collect(Collectors.joining()));

        for (int shard = 0; shard < 2_000; shard++) {
            assertThat((Long) redis.read() % 64).isEqualTo(shard % 64);
        }
    }

    @Test
    void decodeAndTheFormShowTheShard() {
        startWithIds("orders");

        assertThat(get("/v1/ids/orders/decode/"
                                + get("/v1/ids/orders?shard=81723").id())
                        .json()
                        .getInteger("shard"))
                .isEqualTo(81_723 % 64);
        assertThat(get("/v1/ids/orders/form").json().getJsonObject("layout").getMap())
                .containsEntry("shardBits", 6)
                .containsEntry("sequenceBits", 6);
    }

    @Test
    void aMissingUnwantedOrMalformedShardIsRefusedAndNothingIsIssued() {
        startWithIds("orders, tickets");
        RedisCaller redis = connectRedis();

        for (String path : List.of("", "?count=2", "/runs?count=2", "/pairs")) {
            get("/v1/ids/orders" + path).assertProblem(400, "BadRequest", "shardBits", "gives no shard");
        }
        get("/v1/ids/tickets?shard=1").assertProblem(400, "BadRequest", "has no spec.layout.shardBits");
        get("/v1/uuid?shard=1").assertProblem(400, "BadRequest", "only count");
        for (String shard : List.of("", "-1", "1.5", "abc", "9223372036854775808", "1&shard=1", "1&")) {
            get("/v1/ids/orders?shard=" + shard).assertProblem(400, "BadRequest", "from 0 to");
        }
        Map.of(
                        "INCR orders",
                        "gives no shard",
                        "IDS orders 2",
                        "gives no shard",
                        "INCR tickets SHARD 1",
                        "has no spec.layout.shardBits",
                        "INCR orders SHARD -1",
                        "from 0 to",
                        "INCR orders SHARD",
                        "INCR name SHARD number",
                        "INCRBY orders 2 SHARD 1",
                        "only 1")
                .forEach((command, detail) -> assertThat(redis.call(command).toString())
                        .startsWith("-BadRequest")
                        .contains(detail));
        for (String path : List.of(
                "/api/snowflake/get/any",
                "/api/segment/get/orders",
                "/tinyid/id/nextId?bizType=orders",
                "/tinyid/id/nextSegmentIdSimple?bizType=orders")) {
            assertThat(get(path).headers().toString()).contains("gives no shard");
        }

        assertThat(metrics()).contains("firn_ids_issued_total{resource=\"shop/orders\"} 0\n");
        assertThat(get("/v1/ids/tickets").id()).isEqualTo(1);
    }

    @Test
    void aGatewayPassesTheShardOn() throws IOException {
        startGateway(KEYS);

        assertThat(getAs(SHOP, "/v1/ids/orders?shard=70").id() % 64).isEqualTo(6);
        assertThat(LongStream.of(
                                getAs(SHOP, "/v1/ids/orders?shard=70&count=200").ids())
                        .map(id -> id % 64))
                .containsOnly(6L);
        assertThat((Long) redis(SHOP).call("INCR orders SHARD 70") % 64).isEqualTo(6);
        getAs(SHOP, "/v1/ids/orders").assertProblem(400, "BadRequest", "gives no shard");
    }

    /** The first two requests fill the key's share of the queue, so the other two are held. */
    @Test
    void aRequestWithNoShardDoesNotFailOthersOfItsKey() throws IOException {
        startGateway(KEYS);
        List<Connection> callers = Stream.of(
                        "count=100000&shard=1", "count=500&shard=1", "count=500", "count=500&shard=1")
                .map(query -> http().send(requestAs(SHOP, "/v1/ids/orders?" + query)))
                .toList();

        assertThat(callers.stream().map(caller -> caller.read().status())).containsExactly(200, 200, 400, 200);
    }
}
