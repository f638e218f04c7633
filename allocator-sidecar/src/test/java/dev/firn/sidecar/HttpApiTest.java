package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpApiTest extends EmbeddedSidecarFixture {
    @Test
    void servesOneIdByGetOrPostOnSocketAndPort() {
        startWithIds("orders");
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        Answer first = get("/v1/ids/orders");
        Answer posted = connect()
                .send(Connection.request("POST", "/v1/ids/orders", "Content-Length: 2") + "{}")
                .read();
        Answer empty = connect()
                .send(Connection.request("POST", "/v1/ids/orders", "Content-Length: 0"))
                .read();
        Answer byPort = Connection.get(port, "/v1/ids/orders");

        assertThat(first.body()).matches("[1-9][0-9]*");
        assertThat(first.headers())
                .containsEntry("cache-control", "no-store")
                .containsEntry("content-type", "text/plain; charset=utf-8");
        assertThat(Ids.timeOf(first.id())).isBetween(before, Instant.now().plusSeconds(1));
        Ids.assertRising(first.id(), posted.id(), empty.id(), byPort.id());
    }

    @ParameterizedTest
    @CsvSource({"orders,1", "orders,1000", "orders,100000", "tickets,2", "tickets,100000"})
    void servesRisingBatchesAsLinesAndAsJsonStrings(String name, int count) {
        startWithIds(name);

        Answer lines = get("/v1/ids/" + name + "?count=" + count);
        Answer json = get("/v1/ids/" + name + "?count=" + count, "Accept: application/json, */*");

        long[] fromJson = json.json().getJsonArray("ids").stream()
                .mapToLong(id -> Long.parseLong((String) id))
                .toArray();
        assertThat(lines.body()).endsWith("\n");
        assertThat(lines.ids()).hasSize(count);
        assertThat(fromJson).hasSize(count);
        assertThat(json.headers())
                .containsEntry("content-type", "application/json")
                .containsEntry("cache-control", "no-store");
        Ids.assertRising(LongStream.concat(LongStream.of(lines.ids()), LongStream.of(fromJson))
                .toArray());
    }

    @Test
    void joinsAdjacentRangesIntoOneRun() {
        operator.declare(TICKETS, TestOperator.pool(1_000, 10, 10));
        startWithIds("tickets");

        assertThat(get("/v1/ids/tickets/runs?count=35").body())
                .isEqualTo("{\"runs\":[{\"first\":\"1\",\"count\":35,\"stride\":1}]}");
        assertThat(get("/v1/ids/tickets", "Accept: application/json").body()).isEqualTo("{\"ids\":[\"36\"]}");
    }

    @ParameterizedTest
    @CsvSource({"WorkerSequence,1", "SequenceWorker,1024"})
    void keepsRunsAndBatchesWithinItsOwnWorker(Layout.Order order, long stride) {
        Layout layout = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 4, order);
        operator.declare(ORDERS, Specs.generator(layout));
        startWithIds("orders");

        LongStream.Builder all = LongStream.builder();
        for (Object item : get("/v1/ids/orders/runs?count=8000").json().getJsonArray("runs")) {
            JsonObject run = (JsonObject) item;
            assertThat(run.getLong("stride")).isEqualTo(stride);
            LongStream.range(0, run.getInteger("count"))
                    .forEach(i -> all.add(Long.parseLong(run.getString("first")) + i * stride));
        }
        LongStream.of(get("/v1/ids/orders?count=100").ids()).forEach(all);

        long[] ids = all.build().toArray();
        assertThat(ids).hasSize(8_100);
        assertRisingFromItsOwnWorker(layout, ids);
    }

    @Test
    void decodesByTheResourcesLayout() {
        startWithIds("orders, tickets");
        long id = (1_500L << 22) | (5 << 12) | 7;

        assertThat(get("/v1/ids/orders/decode/" + id).body())
                .isEqualTo("{\"id\":\"6291476487\",\"time\":\"2026-01-01T00:00:01.500Z\",\"worker\":5,\"sequence\":7}");
        assertThat(get("/v1/ids/tickets/decode/42").body()).isEqualTo("{\"id\":\"42\"}");
        for (String bad : List.of("", "0", "-1", "abc", "1/2", "9223372036854775808", "99999999999999999999")) {
            get("/v1/ids/orders/decode/" + bad).assertProblem(400, "BadRequest", "id", "1 to 9223372036854775807");
        }
    }

    @Test
    void refusesToDecodeAnIdBeyondTheLayout() {
        operator.declare(
                ORDERS,
                Specs.generator(new Layout(Layout.DEFAULT.epochMs(), 1, 41, 4, 8, Layout.Order.WorkerSequence)));
        startWithIds("orders");

        get("/v1/ids/orders/decode/" + (1L << 53)).assertProblem(400, "BadRequest", "layout of shop/orders");
    }

    @Test
    void drawsTwoNamesOfOneResourceFromOneSupply() {
        startWithIds("orders, purchases=shop/orders");

        Ids.assertRising(IntStream.range(0, 200)
                .mapToLong(i ->
                        get(i % 2 == 0 ? "/v1/ids/orders" : "/v1/ids/purchases").id())
                .toArray());
        assertThat(operator.heldWorkers(ORDERS)).hasSize(1);
    }

    @Test
    void refusesABadCountWithoutSpendingAnId() {
        operator.declare(TICKETS, TestOperator.pool(1_000, 10, 10));
        startWithIds("tickets");

        for (String query : List.of(
                "count=0",
                "count=-1",
                "count=100001",
                "count=",
                "count",
                "count=1.5",
                "count=x",
                "count=%zz",
                "count=4294967297",
                "count=1&count=2",
                "cuont=5")) {
            get("/v1/ids/tickets?" + query).assertProblem(400, "BadRequest", "count", "1 to 100000");
            get("/v1/ids/tickets/runs?" + query).assertProblem(400, "BadRequest", "count", "1 to 100000");
        }
        assertThat(get("/v1/ids/tickets").id()).isEqualTo(1);
    }

    @Test
    void saysWhatItServesWhenAskedForSomethingElse() {
        startWithIds("orders, tickets");

        get("/v1/ids/order").assertProblem(404, "UnknownName", "\"order\"", "orders, tickets", "firn.dev/ids");
        get("/v1/ids/").assertProblem(404, "UnknownName", "orders, tickets");
        for (String path : List.of("/", "*", "/v1/ids", "/v1/ids/orders/", "/v1/ids/orders/run", "/metrics")) {
            get(path).assertProblem(404, "BadRequest", "/v1/ids/{name}");
        }
        Answer deleted =
                connect().send(Connection.request("DELETE", "/v1/ids/orders")).read();
        deleted.assertProblem(405, "BadRequest", "GET or POST");
        assertThat(deleted.headers()).containsEntry("allow", "GET, POST");
    }

    @Test
    void refusesWhenThePoolIsSpentAndLogsItOnce() {
        operator.declare(TICKETS, TestOperator.pool(5, 5, 5));
        startWithIds("tickets");

        assertThat(get("/v1/ids/tickets?count=5").ids()).containsExactly(1, 2, 3, 4, 5);
        for (int i = 0; i < 50; i++) {
            get("/v1/ids/tickets").assertProblem(503, "PoolSpent", "shop/tickets");
        }
        assertThat(logLines)
                .filteredOn(line -> line.contains("no grant: PoolSpent"))
                .hasSize(1);
        assertThat(logLines)
                .filteredOn(line -> line.contains("refusing callers"))
                .hasSizeLessThanOrEqualTo(1);
        assertThat(metrics()).contains("firn_refusals_total{resource=\"shop/tickets\",reason=\"PoolSpent\"} 50\n");
    }

    @Test
    void describesEachNameInItsStatus() {
        operator.declare(TICKETS, TestOperator.pool(1_000_000, 500, 500));
        start(options("orders, tickets, missing"), operator);
        long id = get("/v1/ids/orders").id();
        get("/v1/ids/tickets?count=3").ids();
        get("/v1/ids/missing").assertProblem(503, "UnknownResource", "missing");
        get("/v1/ids/missing/decode/1").assertProblem(503, "UnknownResource", "missing");

        JsonObject status = get("/v1/status").json();

        JsonObject orders = status.getJsonObject("names").getJsonObject("orders");
        assertThat(orders.getMap())
                .containsAllEntriesOf(Map.of(
                        "resource",
                        "shop/orders",
                        "kind",
                        "IdGenerator",
                        "ready",
                        true,
                        "timeSource",
                        "Node",
                        "rollbacks",
                        0))
                .containsEntry("worker", operator.heldWorkers(ORDERS).get(0))
                .containsKey("leadMs")
                .doesNotContainKey("problem");
        assertThat(Ids.timeOf(id))
                .isBetween(Instant.parse(orders.getString("floor")), Instant.parse(orders.getString("ceiling")));
        assertThat(orders.getLong("leaseLeftMs")).isBetween(500_000L, 600_000L);
        assertThat(status.getJsonObject("names").getJsonObject("tickets").getMap())
                .containsAllEntriesOf(
                        Map.of("resource", "shop/tickets", "kind", "SegmentPool", "ready", true, "buffered", "497"))
                .containsOnlyKeys("resource", "kind", "ready", "buffered", "idsPerSecond");
        JsonObject missing = status.getJsonObject("names").getJsonObject("missing");
        assertThat(missing.getBoolean("ready")).isFalse();
        assertThat(missing.getJsonObject("problem").getString("reason")).isEqualTo("UnknownResource");
        assertThat(status.getJsonObject("clock").fieldNames()).contains("health", "detail");
    }

    @Test
    void servesMetricsButNoIdOnTheStatusPort() {
        startWithIds("orders, tickets");
        get("/v1/ids/orders?count=7").ids();

        assertThat(metrics())
                .contains(
                        """
                # TYPE firn_ids_issued_total counter
                firn_ids_issued_total{resource="shop/orders"} 7
                firn_ids_issued_total{resource="shop/tickets"} 0
                """,
                        "firn_ready{resource=\"shop/orders\"} 1\n",
                        "firn_grants_total{resource=\"shop/tickets\"} 1\n");
        assertThat(metrics().lines().filter(line -> line.matches("firn_clock_health.* 1")))
                .hasSize(1);
        for (String path : List.of("/v1/ids/orders", "/v1/ids/orders/runs", "/v1/status")) {
            Connection.get(port + 1, path).assertProblem(404, "BadRequest", "/metrics");
        }
    }
}
