package dev.firn.sidecar;

import static dev.firn.sidecar.testing.RedisCaller.encode;
import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.file.FileNameCache;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.access.PodAccess;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.redis.RedisServer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RedisProtocolTest extends EmbeddedSidecarFixture {
    @AfterEach
    void nothingUnexpectedHappened() {
        assertThat(logLines).noneMatch(line -> line.contains("Unexpected"));
    }

    @Test
    void drawsFromTheSameSupplyAsHttpOnSocketAndPort() {
        startWithIds("orders");
        RedisCaller bySocket = connectRedis();
        try (Connection byPort = Connection.to(port + 2)) {
            Ids.assertRising(
                    bySocket.incr("orders"),
                    get("/v1/ids/orders").id(),
                    new RedisCaller(byPort).incr("orders"),
                    (Long) bySocket.call("incrby orders 1"),
                    bySocket.ids("orders", 1)[0]);
        }
        assertThat(metrics()).contains("firn_ids_issued_total{resource=\"shop/orders\"} 5\n");
    }

    @Test
    void answersAPipelineInOrderAcrossRangesBatchesAndErrors() {
        operator.declare(TICKETS, TestOperator.pool(1_000_000, 10, 100));
        startWithIds("tickets");

        RedisCaller redis = connectRedis()
                .send(encode("INCR tickets").repeat(300)
                        + encode("IDS tickets 1000")
                        + encode("INCR other")
                        + encode("INCR tickets")
                        + encode("QUIT")
                        + encode("INCR tickets"));

        assertThat(Stream.generate(redis::read).limit(300).toList())
                .isEqualTo(LongStream.rangeClosed(1, 300).boxed().toList());
        assertThat(RedisCaller.toIds(redis.read()))
                .isEqualTo(LongStream.rangeClosed(301, 1_300).toArray());
        assertThat(redis.read()).asString().startsWith("-UnknownName");
        assertThat(redis.read()).isEqualTo(1_301L);
        assertThat(redis.read()).isEqualTo("+OK");
        assertThatThrownBy(redis::read).isInstanceOf(UncheckedIOException.class);
        assertThat(get("/v1/ids/tickets").id()).isEqualTo(1_302);
    }

    @Test
    void keepsPipelinesAndBatchesWithinItsOwnWorker() {
        Layout layout = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 8, Layout.Order.SequenceWorker);
        operator.declare(ORDERS, Specs.generator(layout));
        startWithIds("orders");
        RedisCaller redis = connectRedis().send(encode("INCR orders").repeat(1_000));

        long[] pipelined =
                LongStream.generate(() -> (Long) redis.read()).limit(1_000).toArray();
        long[] ids = LongStream.concat(LongStream.of(pipelined), LongStream.of(redis.ids("orders", 100_000)))
                .toArray();

        assertThat(ids.length).isEqualTo(101_000);
        assertRisingFromItsOwnWorker(layout, ids);
    }

    @Test
    void keepsMoreNamesApartThanItRemembersCommandsFor() {
        List<String> aliases = IntStream.range(0, 40).mapToObj(i -> "n" + i).toList();
        startWithIds(IntStream.range(0, 40)
                .mapToObj(i -> aliases.get(i) + (i % 2 == 0 ? "=orders" : "=tickets"))
                .collect(Collectors.joining(",")));
        RedisCaller redis = connectRedis();

        for (int i = 0; i < 120; i += 2) {
            assertThat(redis.incr(aliases.get(i % 40))).isGreaterThan(1L << 40);
            assertThat(redis.incr(aliases.get(i % 40 + 1))).isEqualTo(i / 2 + 1);
        }
        assertThat(redis.call("INCR n40")).asString().contains("n15, ...").doesNotContain("n16");
    }

    @Test
    void refusesWithTheReasonAndDetailThatHttpGives() {
        operator.declare(TICKETS, TestOperator.pool(5, 5, 5));
        start(options("tickets, missing"), operator);
        RedisCaller redis = connectRedis();
        assertThat(redis.ids("tickets", 5)).containsExactly(1, 2, 3, 4, 5);

        Map.of("tickets", "PoolSpent", "missing", "UnknownResource", "other", "UnknownName")
                .forEach((name, reason) -> {
                    JsonObject problem = get("/v1/ids/" + name).json();
                    assertThat(problem.getString("reason")).isEqualTo(reason);
                    assertThat(List.of(redis.call("INCR " + name), redis.call("IDS " + name + " 2")))
                            .containsOnly("-" + reason + " " + problem.getString("detail"));
                });
    }

    @Test
    void namesTheRemedyForABadCommandAndSpendsNoId() {
        startWithIds("tickets");
        RedisCaller redis = connectRedis();

        Map.ofEntries(
                        Map.entry("INCRBY tickets 2", "IDS name count"),
                        Map.entry("INCRBY tickets -1", "IDS name count"),
                        Map.entry("INCRBY tickets", "INCRBY name 1"),
                        Map.entry("INCR", "INCR name"),
                        Map.entry("INCR tickets 1", "INCR name"),
                        Map.entry("IDS tickets", "IDS name count"),
                        Map.entry("IDS tickets 0", "1 to 100000"),
                        Map.entry("IDS tickets 100001", "1 to 100000"),
                        Map.entry("IDS tickets 4294967297", "1 to 100000"),
                        Map.entry("GET tickets", "INCR name"),
                        Map.entry("SET tickets 0", "spec.start"),
                        Map.entry("SET tickets 0 XX", "spec.start"),
                        Map.entry("SET tickets 0 NX EX 60", "spec.start"),
                        Map.entry("DEL tickets", "could repeat IDs"),
                        Map.entry("SETNX tickets", "SETNX name value"),
                        Map.entry("SETNX tickets one", "whole number"),
                        Map.entry("EXISTS", "EXISTS name"),
                        Map.entry("MULTI", "pipeline without"),
                        Map.entry("SELECT 1", "Use 0"),
                        Map.entry("HELLO 4", "2 or 3"),
                        Map.entry("HELLO 3 AUTH me secret", "no password"),
                        Map.entry("AUTH secret", "no password"),
                        Map.entry("CLIENT KILL", "CLIENT KILL"))
                .forEach((command, remedy) -> assertThat(redis.call(command))
                        .asString()
                        .startsWith("-BadRequest ")
                        .contains(remedy)
                        .doesNotContain("secret"));

        assertThat(redis.call("INCR a\r\n:7\r\né")).asString().contains("\"a  :7  ");
        assertThat(redis.incr("tickets")).isEqualTo(1);
    }

    @Test
    void aSeedSetsNothingAndIsRefusedUntilTheIdsHavePassedIt() {
        startWithIds("*");
        RedisCaller redis = connectRedis();

        assertThat(redis.call("SETNX tickets 0")).isEqualTo(0L);
        assertThat(redis.call("EXISTS tickets")).isEqualTo(1L);
        assertThat(redis.incr("tickets")).isEqualTo(1);
        assertThat(redis.call("SETNX tickets 2")).asString().contains("not passed 2", "spec.start");
        assertThat(redis.call("SETNX tickets 2")).isEqualTo(0L);
        assertThat(redis.call("SETNX missing 0")).asString().startsWith("-UnknownName");
        assertThat(redis.incr("tickets")).isEqualTo(4);
    }

    @Test
    void dropsAnHttpRequestWithoutRunningTheCommandsInIt() {
        startWithIds("tickets");
        String body = encode("INCR tickets") + "INCR tickets\r\n";

        for (String text : List.of(
                Connection.request("POST", "/", "Content-Length: " + body.length()) + body,
                Connection.request("GET", "/v1/ids/tickets"),
                "INCR tickets\r\n" + body)) {
            try (Connection connection = Connection.to(port + 2)) {
                RedisCaller redis = new RedisCaller(connection).send(text);
                assertThat(redis.read()).asString().startsWith("-BadRequest This address speaks the Redis protocol");
                assertThatThrownBy(redis::read).isInstanceOf(UncheckedIOException.class);
            }
        }
        assertThat(connectRedis().incr("tickets")).isEqualTo(1);
    }

    @Test
    void givesExactlyOneReplyToEachOfAnyCommands() {
        startWithIds("tickets");
        List<String> verbs = List.of(
                "INCR",
                "INCR tickets",
                "incrby tickets",
                "IDS",
                "IDS tickets",
                "HELLO",
                "CLIENT",
                "PING",
                "ECHO",
                "SELECT",
                "INFO",
                "");
        List<String> words = List.of(
                "tickets",
                "tickets",
                "1",
                "2",
                "300",
                "SETINFO",
                "SETNAME",
                "AUTH",
                "%s",
                "\r\n",
                "",
                "\0".repeat(400));
        Random random = new Random(20_260_101);
        RedisCaller redis = connectRedis();
        LongStream.Builder ids = LongStream.builder();

        for (int round = 0; round < 300; round++) {
            List<String> commands = Stream.generate(() -> verbs.get(random.nextInt(verbs.size()))
                            + random.ints(random.nextInt(4), 0, words.size())
                                    .mapToObj(index -> " " + words.get(index))
                                    .collect(Collectors.joining()))
                    .limit(30)
                    .toList();
            redis.send(commands.stream().map(RedisCaller::encode).collect(Collectors.joining()));
            for (String command : commands) {
                Object reply = redis.read();
                if (command.matches("INCR tickets|incrby tickets 1")) {
                    ids.add((Long) reply);
                } else if (command.matches("IDS tickets [0-9]+")) {
                    LongStream.of(RedisCaller.toIds(reply)).forEach(ids);
                }
            }
            assertThat(redis.call("ECHO " + round)).isEqualTo(Integer.toString(round));
        }

        long[] all = ids.build().toArray();
        assertThat(all)
                .hasSizeGreaterThan(300)
                .isEqualTo(LongStream.rangeClosed(1, all.length).toArray());
    }

    @Test
    void spendsNothingOnAWaitingCallerThatLeftAndRefusesTheRestAtAStop() {
        Sidecar sidecar = start(
                options("orders"),
                request -> request instanceof Request.Release ? operator.send(request) : new CompletableFuture<>());
        RedisCaller stays = connectRedis().send(encode("INCR orders"));
        RedisCaller leaves = connectRedis().send(encode("IDS orders 5"));
        await().until(() -> metrics().contains("firn_waiting_callers{resource=\"shop/orders\"} 2\n"));

        leaves.connection().close();
        await().until(() -> metrics().contains("firn_waiting_callers{resource=\"shop/orders\"} 1\n"));
        sidecar.close();

        assertThat(stays.read()).asString().startsWith("-ShuttingDown");
    }

    @Test
    void cutsOffAClientThatLeavesItsRepliesUnreadButNotAnIdleOne() throws IOException {
        EventLoop loop = new EventLoop();
        opened.push(loop);
        ConnectionLimit limit = ConnectionLimit.forCallers();
        AllocatorRegistry none = new AllocatorRegistry(
                new Bindings(Map.of(), false),
                null,
                new FileNameCache(folder),
                new QueueContext(operator, loop, Clock.SYSTEM));
        new Listeners(loop)
                .onSocket(
                        redisSocket(),
                        RedisServer.starter(limit, new PodAccess(none, limit.heap()), BusyPoll.on(loop), 100));
        RedisCaller idle = connectRedis();
        RedisCaller deaf = connectRedis();
        assertThat(List.of(idle.call("PING"), deaf.call("PING"))).containsOnly("+PONG");

        deaf.connection().offer(encode("INFO").repeat(5_000));

        await().until(() -> loop.await(() -> Future.succeededFuture(limit.open())) == 1);
        assertThat(idle.call("PING")).isEqualTo("+PONG");
    }
}
