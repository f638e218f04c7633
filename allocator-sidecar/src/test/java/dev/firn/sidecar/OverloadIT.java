package dev.firn.sidecar;

import static dev.firn.sidecar.testing.Connection.request;
import static dev.firn.sidecar.testing.RedisCaller.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Load;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import dev.firn.sidecar.testing.Programs;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.Training;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Floods the packaged sidecar with as many connections as it admits, none of which reads its replies. */
class OverloadIT extends ProcessFixture {
    private static final int MAX_CONNECTIONS = 1_024;
    private static final long LIMIT_MIB = 128;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** What {@code ss} shows of a socket's memory: received, in flight, and queued to send. */
    private static final Pattern SOCKET_BYTES = Pattern.compile("skmem:\\(r(\\d+),rb\\d+,t(\\d+),tb\\d+,f\\d+,w(\\d+)");

    private final List<Connection> flood = new ArrayList<>();
    private Pod pod;

    @AfterEach
    void endFlood() {
        flood.forEach(Connection::close);
        flood.clear();
    }

    @Test
    @Timeout(360)
    void staysWithinItsMemoryRefusesTheExcessAndRecovers() throws Exception {
        pod = new Pod(folder, "orders, tickets", https);
        try (MainProcess sidecar = pod.start()) {
            // Enough for the optimizing compiler, whose work is a large part of the memory.
            Training.exercise(pod, 8_000);
            Load load = new Load(pod.socket(), "/v1/ids/orders?count=100000");
            load.awaitMoreReplies(20);
            Ids.assertRisingAndUnique(load.stop());
            assertThat(load.errors()).isEmpty();

            survive(
                    sidecar,
                    pod.socket(),
                    pod.port(),
                    request("GET", "/v1/ids/tickets?count=100000").repeat(2_000),
                    request("GET", "/v1/ids/tickets?count=10").repeat(2_000),
                    request("GET", "/v1/ids/tickets?count=500").repeat(2_000),
                    "GET /v1/ids/orders HTTP/1.1\r\n" + "a:b\r\n".repeat(1_600),
                    "GET /v1/ids/orders HTTP/1.1\r\nCookie: " + "x".repeat(8_000));
            survive(
                    sidecar,
                    pod.redisSocket(),
                    pod.port() + 2,
                    encode("IDS tickets 100000").repeat(2_000),
                    encode("INCR orders").repeat(4_000),
                    encode("INCR missing").repeat(4_000));

            assertThat(sidecar.log()).doesNotContain("Unexpected", "Exception", "Error");
        }
    }

    private void survive(MainProcess sidecar, Path socket, int port, String... texts) throws Exception {
        await().atMost(PATIENCE).until(() -> metric("firn_connections") == 0);
        try (Connection http = Connection.to(pod.socket());
                Connection redis = Connection.to(pod.redisSocket())) {
            await().atMost(PATIENCE).until(() -> metric("firn_connections") == 2);
            for (int i = 0; i < MAX_CONNECTIONS - 2; i++) {
                flood.add(i % 2 == 0 ? Connection.to(socket) : Connection.to(port));
            }
            await().atMost(PATIENCE).until(() -> metric("firn_connections") == MAX_CONNECTIONS);
            for (int i = 0; i < 500; i++) {
                assertRefusesMoreConnections();
            }

            for (int i = 0; i < flood.size(); i++) {
                flood.get(i).offer(texts[i % texts.length]);
            }
            long[] issued = {-1};
            await().atMost(PATIENCE).pollInterval(Duration.ofMillis(300)).until(() -> {
                long before = issued[0];
                issued[0] = metric("firn_ids_issued_total");
                return issued[0] == before && metric("firn_waiting_callers") == 0;
            });

            Ids.assertRising(http.get("/v1/ids/orders").id(), new RedisCaller(redis).incr("orders"));
            assertRefusesOversizedRequests(http, new RedisCaller(redis));
            long socketsMiB = socketsMiB(socket, port);
            long peakMiB = sidecar.peakResidentMiB();
            long filesMiB = sidecar.mappedFilesMiB();
            System.out.printf("Peak RSS %d MiB, of which files %d; and %d in sockets%n", peakMiB, filesMiB, socketsMiB);
            assertThat(socketsMiB).isPositive();
            assertThat(peakMiB).isLessThan(LIMIT_MIB);
            assertThat(peakMiB - filesMiB + socketsMiB)
                    .as("what the kernel cannot take back")
                    .isLessThan(LIMIT_MIB);
        }
        endFlood();

        await().atMost(PATIENCE).until(() -> metric("firn_connections") == 0);
        assertThat(pod.get("/v1/ids/tickets?count=100000").ids()).hasSize(100_000);
        try (Connection redis = Connection.to(pod.redisSocket())) {
            assertThat(new RedisCaller(redis).ids("tickets", 100_000)).hasSize(100_000);
        }
    }

    private void assertRefusesMoreConnections() {
        assertThatThrownBy(() -> pod.get("/v1/ids/orders")).isInstanceOf(UncheckedIOException.class);
        try (Connection extra = Connection.to(pod.redisSocket())) {
            assertThat(new RedisCaller(extra).read()).asString().startsWith("-Overloaded");
        }
    }

    private static void assertRefusesOversizedRequests(Connection http, RedisCaller redis) {
        assertThat(redis.send("*2\r\n$4\r\nINCR\r\n$1000000000\r\n").read())
                .asString()
                .startsWith("-BadRequest");
        // With a 400, unless the flood has left no room to parse it.
        assertThatThrownBy(() -> {
                    http.get("/" + "x".repeat(100_000)).assertProblem(400, "BadRequest", "2048");
                    http.read();
                })
                .isInstanceOf(UncheckedIOException.class);
    }

    /** The sum over its labels. */
    private long metric(String name) {
        return Connection.get(pod.port() + 1, "/metrics")
                .body()
                .lines()
                .filter(line -> line.matches(name + "[ {].*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    /** What the kernel holds at the sidecar's ends. A container's limit counts it. */
    private static long socketsMiB(Path socket, int port) throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>(Programs.run(Map.of(), List.of("ss", "-Hmx", "src", socket.toString())));
        lines.addAll(Programs.run(Map.of(), List.of("ss", "-Hmnt", "sport", "=", ":" + port)));
        long bytes = SOCKET_BYTES
                .matcher(String.join("\n", lines))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1))
                        + Long.parseLong(found.group(2))
                        + Long.parseLong(found.group(3)))
                .sum();
        return bytes >> 20;
    }
}
