package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.RedisCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;

/** Runs a gateway in the test's own process, for the generator orders and the pool tickets. */
abstract class GatewayFixture extends EmbeddedSidecarFixture {
    static final String SHOP = "secret-of-the-shop";
    static final String DESK = "secret-of-the-help-desk";

    /** The shop may draw everything, and the desk only tickets. */
    static final String KEYS = """
            shop: {secrets: [%s], names: ["*"], limits: {idsPerSecond: 100000000}}
            desk: {secrets: [%s], names: [tickets, planned]}
            """.formatted(SHOP, DESK);

    Optional<GatewayOptions.TlsFiles> tls = Optional.empty();
    Duration drain = Duration.ZERO;

    Gateway startGateway(String keys) throws IOException {
        writeKeys(keys);
        Gateway gateway = Gateway.start(
                new GatewayOptions(
                        Bindings.parse("orders, tickets", "shop"),
                        folder.resolve("gateway-checkpoint"),
                        "127.0.0.1",
                        "127.0.0.1",
                        new SidecarPorts(port),
                        Optional.empty(),
                        Optional.of(folder.resolve("keys.yaml")),
                        tls,
                        drain,
                        false),
                operator);
        opened.push(gateway);
        assertThat(gateway.awaitIds(Duration.ofSeconds(30))).isEmpty();
        return gateway;
    }

    void writeKeys(String keys) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("keys.new"), keys),
                folder.resolve("keys.yaml"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    Connection http() {
        return closedAfterTest(Connection.to(port));
    }

    RedisCaller redis() {
        return new RedisCaller(closedAfterTest(Connection.to(port + 2)));
    }

    RedisCaller redis(String secret) {
        RedisCaller redis = redis();
        assertThat(redis.call("AUTH " + secret)).isEqualTo("+OK");
        return redis;
    }

    Connection closedAfterTest(Connection connection) {
        opened.push(connection);
        return connection;
    }

    Answer getAs(String secret, String target) {
        try (Connection connection = Connection.to(port)) {
            return connection.send(requestAs(secret, target)).read();
        }
    }

    static String requestAs(String secret, String target) {
        return Connection.request("GET", target, "Authorization: Bearer " + secret);
    }

    void awaitMetric(String line) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(metrics()).contains(line + "\n"));
    }
}
