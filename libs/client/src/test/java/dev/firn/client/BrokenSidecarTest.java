package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test itself plays the sidecar, badly. */
class BrokenSidecarTest {
    @AutoClose
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private final String url = "http://127.0.0.1:" + server.getLocalPort();

    BrokenSidecarTest() throws IOException {}

    @Test
    void absentSidecarIsNamedAtTheDeadline(@TempDir Path dir) {
        Path socket = dir.resolve("firn.sock");
        try (Firn firn =
                Firn.builder().socket(socket).timeout(Duration.ofSeconds(2)).connect()) {
            assertThatThrownBy(firn.ids("orders")::nextLong)
                    .isInstanceOf(FirnUnavailableException.class)
                    .hasMessageStartingWith("Unreachable: Firn at " + socket);
        }
    }

    @Test
    void muteSidecarMeetsTheCallersDeadline() {
        try (Firn firn = Firn.builder().url(url).timeout(Duration.ofMillis(50)).connect()) {
            assertThatThrownBy(firn.ids("orders")::nextLong)
                    .isInstanceOf(FirnUnavailableException.class)
                    .hasMessageStartingWith("Timeout");
        }
    }

    @Test
    void connectionIsDroppedWhenItsRequestTimesOut() throws IOException {
        try (HttpApi api = new HttpApi(ServerAddress.ofUrl("url", url), Duration.ofMillis(500))) {
            assertThatThrownBy(() -> api.runs("orders", 1, ScramblePolicy.REFUSE, OptionalLong.empty()))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);

            try (Socket peer = server.accept()) {
                peer.setSoTimeout(30_000);
                assertThat(new String(peer.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("GET /v1/ids/orders/runs?count=1 ");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    503 | 1 | {"reason":"Recovering","detail":"a\\nb"} | FirnUnavailableException | Recovering: a?b
                    503 | 2 | {"reason":"InvalidSpec","detail":"Fix."} | FirnRefusedException     | InvalidSpec: Fix.
                    200 | 0 | <html>                                   | FirnUnavailableException | BadReply
                    """)
    void replyDecidesWhetherToRetry(int status, int retryAfterS, String body, String type, String message)
            throws IOException {
        try (HttpApi api = new HttpApi(ServerAddress.ofUrl("url", url), Duration.ofSeconds(30))) {
            CompletableFuture<List<Run>> call = CompletableFuture.supplyAsync(
                    () -> api.runs("orders", 1, ScramblePolicy.REFUSE, OptionalLong.empty())
                            .ids());
            try (Socket peer = server.accept()) {
                peer.getOutputStream()
                        .write("HTTP/1.1 %d X\r\nretry-after: %d\r\ncontent-length: %d\r\n\r\n%s"
                                .formatted(status, retryAfterS, body.length(), body)
                                .getBytes(UTF_8));

                assertThatThrownBy(call::join).hasMessageContaining(type + ": " + message);
            }
        }
    }

    @Test
    void rawIdsOfScrambledResourceAreRefusedThoughTheSidecarServesThem() throws IOException {
        try (Firn firn = Firn.builder().url(url).connect()) {
            CompletableFuture<Long> call = CompletableFuture.supplyAsync(firn.ids("orders")::nextLong);
            try (Socket peer = server.accept()) {
                peer.setSoTimeout(30_000);
                BufferedReader requests = new BufferedReader(new InputStreamReader(peer.getInputStream(), UTF_8));
                // A sidecar of 0.1.0 serves the runs, encodes the probe as another number, and has no form.
                String noForm = "{\"reason\":\"BadRequest\",\"detail\":\"No such path.\"}";
                for (String body : List.of("{\"runs\":[{\"first\":\"1\",\"count\":1,\"stride\":1}]}", "8514", noForm)) {
                    assertThat(requests.lines()
                                    .takeWhile(line -> !line.isEmpty())
                                    .toList())
                            .noneMatch(line -> line.startsWith("Firn-Raw-Ids"))
                            .first()
                            .asString()
                            .startsWith("GET /v1/ids/orders/");
                    peer.getOutputStream()
                            .write("HTTP/1.1 %d X\r\ncontent-length: %d\r\n\r\n%s"
                                    .formatted(body.equals(noForm) ? 404 : 200, body.length(), body)
                                    .getBytes(UTF_8));
                }

                assertThatThrownBy(call::join)
                        .hasCauseInstanceOf(FirnRefusedException.class)
                        .hasMessageContainingAll("spec.encoding.scramble", "rawIds");
            }
        }
    }

    @Test
    void sidecarThatCannotTellTheFormIsNamedAsOld() throws IOException {
        try (Firn firn = Firn.builder().url(url).timeout(Duration.ofMinutes(1)).connect()) {
            CompletableFuture<String> call = CompletableFuture.supplyAsync(firn.ids("orders")::nextString);
            try (Socket peer = server.accept()) {
                String body = "{\"reason\":\"BadRequest\",\"detail\":\"No such path.\"}";
                peer.getOutputStream()
                        .write("HTTP/1.1 404 X\r\ncontent-length: %d\r\n\r\n%s"
                                .formatted(body.length(), body)
                                .getBytes(UTF_8));

                assertThatThrownBy(call::join).hasMessageContaining("upgrade Firn and replace the pod");
            }
        }
    }

    @Test
    void interruptEndsTheWaitAndStaysSet() {
        try (Firn firn = Firn.builder().url(url).connect()) {
            Thread.currentThread().interrupt();

            assertThatThrownBy(firn.ids("orders")::nextLong).hasMessageStartingWith("Interrupted");
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void closeEndsTheWaitAndTheConnection() throws IOException {
        Firn firn = Firn.builder().url(url).connect();
        CompletableFuture<Long> call = CompletableFuture.supplyAsync(firn.ids("orders")::nextLong);
        try (Socket peer = server.accept()) {
            peer.setSoTimeout(30_000);
            assertThat(peer.getInputStream().read()).isEqualTo('G');

            firn.close();

            assertThatThrownBy(call::join).hasCauseInstanceOf(IllegalStateException.class);
            assertThat(peer.getInputStream().readAllBytes()).endsWith('\r', '\n');
        }
    }
}
