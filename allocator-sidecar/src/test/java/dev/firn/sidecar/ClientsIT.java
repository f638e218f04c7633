package dev.firn.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Programs;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Response;

/** Real clients, and the snippets in the examples. An ID that a client rounded would not rise above the one before it. */
class ClientsIT extends EmbeddedSidecarFixture {
    private static final Path SNIPPETS = Path.of("../examples/snippets").toAbsolutePath();

    /** Debian's, which has its python3-redis. */
    private static final String PYTHON = "/usr/bin/python3";

    private final List<String> drawn = new ArrayList<>();

    @BeforeEach
    void startSidecar() {
        startWithIds("orders");
        drawn.add(get("/v1/ids/orders").body());
    }

    @Test
    void redisCli() throws Exception {
        String socket = redisSocket().toString();
        drawn.addAll(run("redis-cli", "-s", socket, "INCR", "orders"));
        drawn.addAll(run("redis-cli", "-3", "-p", "" + (port + 2), "IDS", "orders", "3"));

        assertThat(run("redis-cli", "-s", socket, "INCRBY", "orders", "3").get(0))
                .contains("BadRequest", "IDS name count");
        assertDrew(4);
    }

    @ParameterizedTest
    @EnumSource
    void jedis(RedisProtocol protocol) {
        try (Jedis jedis = new Jedis(
                new HostAndPort("127.0.0.1", port + 2),
                DefaultJedisClientConfig.builder()
                        .protocol(protocol)
                        .clientName("shop")
                        .timeoutMillis(30_000)
                        .build())) {
            drawn.add(Long.toString(jedis.incr("orders")));
            try (Pipeline pipeline = jedis.pipelined()) {
                List<Response<Long>> replies = Stream.generate(() -> pipeline.incr("orders"))
                        .limit(3_000)
                        .toList();
                pipeline.sync();
                replies.forEach(reply -> drawn.add(reply.get().toString()));
            }
            ((List<?>) jedis.sendCommand(() -> "IDS".getBytes(UTF_8), "orders", "3"))
                    .forEach(id -> drawn.add(new String((byte[]) id, UTF_8)));

            assertThatThrownBy(() -> jedis.incr("other")).hasMessageStartingWith("UnknownName This pod has no name");
            assertThat(jedis.ping()).isEqualTo("PONG");
        }
        assertDrew(3_004);
    }

    @ParameterizedTest
    @EnumSource
    void lettuce(ProtocolVersion protocol) {
        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + (port + 2) + "?clientName=shop")) {
            client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
            StatefulRedisConnection<String, String> redis = client.connect();
            drawn.add(redis.sync().incr("orders").toString());
            List<RedisFuture<Long>> replies = Stream.generate(
                            () -> redis.async().incr("orders"))
                    .limit(100)
                    .toList();
            replies.forEach(
                    reply -> drawn.add(reply.toCompletableFuture().join().toString()));
            drawn.addAll(redis.sync()
                    .dispatch(
                            () -> "IDS".getBytes(UTF_8),
                            new ValueListOutput<>(StringCodec.UTF8),
                            new CommandArgs<>(StringCodec.UTF8).add("orders").add(3)));

            assertThatThrownBy(() -> redis.sync().incr("other")).hasMessageStartingWith("UnknownName");
        }
        assertDrew(104);
    }

    @Test
    void pythonsRedis() throws Exception {
        drawn.addAll(run(PYTHON, "src/test/resources/clients/pipeline.py"));

        assertDrew(3_000);
    }

    @Test
    void nodesClientsRoundNothingByDefaultOrWithTheDocumentedOption() throws Exception {
        drawn.addAll(run("node", "src/test/resources/clients/pipeline.cjs"));

        assertDrew(500);
    }

    @ParameterizedTest
    @CsvSource({
        "sh,curl.sh",
        PYTHON + ",with_http.py",
        PYTHON + ",with_redis.py",
        "node,with-fetch.mjs",
        "node,with-ioredis.mjs",
        "node,with-node-redis.mjs"
    })
    void snippetPrintsOneIdAndThenThree(String interpreter, String file) throws Exception {
        drawn.addAll(run(interpreter, SNIPPETS.resolve(file).toString()));

        assertDrew(4);
    }

    private List<String> run(String... command) throws Exception {
        return Programs.run(
                Map.of(
                        "FIRN_URL", "http://127.0.0.1:" + port,
                        "FIRN_SOCKET", socket().toString(),
                        "REDIS_SOCKET", redisSocket().toString(),
                        "REDIS_PORT", Integer.toString(port + 2),
                        "NODE_PATH", SNIPPETS.resolve("node_modules").toString()),
                List.of(command));
    }

    private void assertDrew(int count) {
        drawn.add(get("/v1/ids/orders").body());
        assertThat(drawn).hasSize(count + 2);
        Ids.assertRising(drawn.stream().mapToLong(Long::parseLong).toArray());
    }
}
