package dev.firn.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The workload behind the {@code train} script. Its arguments are the sidecar's command line. */
public final class Training {
    private static final int ROUNDS = 1_000;

    private Training() {}

    public static void main(String[] command) throws Exception {
        Path folder = Files.createTempDirectory("firn-training");
        try (TestOperator operator = new TestOperator();
                HttpsOperator https = HttpsOperator.serving(HttpsOperator.Identity.create(folder), operator)) {
            Pod pod = new Pod(folder, "orders, tickets", https);
            try (MainProcess sidecar = pod.start(List.of(command))) {
                exercise(pod, ROUNDS);
                int exitCode = sidecar.terminate();
                System.err.print(sidecar.log());
                assertThat(exitCode).as("the sidecar's exit code").isZero();
            }
        } finally {
            delete(folder);
        }
    }

    /** Takes every usual path through a sidecar that serves orders and tickets, and fails on any wrong reply. */
    public static void exercise(Pod pod, int rounds) {
        for (Connection connection : List.of(Connection.to(pod.socket()), Connection.to(pod.port()))) {
            try (connection) {
                exerciseHttp(connection, rounds);
            }
        }
        for (Connection connection : List.of(Connection.to(pod.redisSocket()), Connection.to(pod.port() + 2))) {
            try (connection) {
                exerciseRedis(new RedisCaller(connection), rounds);
            }
        }
        for (String path : List.of("/livez", "/metrics")) {
            assertThat(Connection.get(pod.port() + 1, path).status()).isEqualTo(200);
        }
    }

    private static void exerciseHttp(Connection http, int rounds) {
        for (String ids : List.of("/v1/ids/orders", "/v1/ids/tickets")) {
            for (int round = 0; round < rounds; round++) {
                http.get(ids).id();
            }
            assertThat(http.get(ids + "?count=5000").ids()).hasSize(5_000);
            for (String path : List.of(ids + "/runs?count=100", ids + "/decode/1", "/v1/status")) {
                assertThat(http.get(path).status()).isEqualTo(200);
            }
            http.send(Connection.request("POST", ids, "Accept: application/json", "Content-Length: 0"));
            assertThat(http.read().json().getJsonArray("ids")).hasSize(1);
        }
        http.get("/v1/ids/missing").assertProblem(404, "UnknownName", "missing");
    }

    private static void exerciseRedis(RedisCaller redis, int rounds) {
        assertThat(redis.call("HELLO 2")).isInstanceOf(List.class);
        assertThat(redis.call("CLIENT SETINFO LIB-NAME training")).isEqualTo("+OK");
        for (String name : List.of("orders", "tickets")) {
            for (int round = 0; round < rounds; round++) {
                redis.incr(name);
            }
            redis.send(RedisCaller.encode("INCR " + name).repeat(16));
            assertThat(Stream.generate(redis::read).limit(16)).allMatch(Long.class::isInstance);
            assertThat(redis.ids(name, 5_000)).hasSize(5_000);
        }
        assertThat(redis.call("INCR missing")).asString().startsWith("-UnknownName");
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
