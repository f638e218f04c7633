package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.testing.HttpsOperator;
import dev.firn.sidecar.testing.HttpsOperator.Response;
import dev.firn.sidecar.testing.Ports;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpsGrantTransportTest {
    private static final Request REQUEST =
            new Request.Release(TestOperator.ORDERS, "0".repeat(32), OptionalInt.empty(), 0);
    private static final Reply RELEASED = new Reply.Released();

    @TempDir
    static Path folder;

    private static HttpsOperator.Identity identity;

    private final BlockingQueue<Response> script = new LinkedBlockingQueue<>();
    private final EventLoop loop = new EventLoop();
    private final Map<String, String> variables = new HashMap<>();
    private HttpsOperator operator;
    private Path tokenFile;

    @BeforeAll
    static void createIdentity() throws Exception {
        identity = HttpsOperator.Identity.create(folder);
    }

    @BeforeEach
    void startOperator() throws IOException {
        operator = new HttpsOperator(identity, request -> nextResponse());
        tokenFile = Files.writeString(folder.resolve("token"), "first\n");
        variables.putAll(operator.environment(tokenFile));
    }

    @AfterEach
    void stop() {
        loop.close();
        operator.close();
    }

    @Test
    void readsTheTokenForEachRequest() throws IOException {
        GrantTransport transport = transport();

        assertThat(exchange(transport, Response.of(RELEASED))).isEqualTo(RELEASED);
        Files.writeString(tokenFile, "second");
        assertThat(exchange(transport, Response.of(RELEASED))).isEqualTo(RELEASED);
        Files.delete(tokenFile);
        assertUnavailable(send(transport), "cannot read the token");

        assertThat(operator.calls())
                .map(HttpsOperator.Call::authorization)
                .containsExactly("Bearer first", "Bearer second");
    }

    @ParameterizedTest
    @CsvSource({"OperatorClockSkewed,2", "StoreUnavailable,2", "ShuttingDown,2", "NoFreeWorker,1"})
    void passesOnARefusalAndLeavesAReplicaThatIsAtFault(Reason reason, int connections) {
        GrantTransport transport = transport();
        Refusal refusal = reason.because("As it says.");

        assertThat(exchange(transport, Response.of(refusal))).isEqualTo(refusal);
        assertThat(exchange(transport, Response.of(RELEASED))).isEqualTo(RELEASED);

        assertThat(operator.calls().stream().map(HttpsOperator.Call::clientPort).distinct())
                .hasSize(connections);
    }

    @Test
    void takesAnyOtherAnswerForAnOutageAndNeverReusesItsConnection() {
        GrantTransport transport = transport();

        assertUnavailable(exchange(transport, new Response(502, "<h1>Bad Gateway</h1>")), "HTTP 502");
        assertUnavailable(exchange(transport, new Response(200, "[]")), "HTTP 200");
        assertUnavailable(exchange(transport, new Response(200, "null")), "HTTP 200");
        assertUnavailable(exchange(transport, new Response(200, "{\"type\":\"RangeGrant\"}")), "must be present");
        assertUnavailable(
                exchange(transport, new Response(200, " ".repeat(WireFormat.MAX_MESSAGE_BYTES + 1))),
                "over 16384 bytes");
        assertThat(exchange(transport, Response.of(RELEASED))).isEqualTo(RELEASED);

        assertThat(operator.calls())
                .map(HttpsOperator.Call::clientPort)
                .hasSize(6)
                .doesNotHaveDuplicates();
    }

    @Test
    void givesUpOnAnOperatorThatNeverAnswers() {
        assertUnavailable(send(transport(234)), "234");
    }

    /** The replica learns from this that it may drop the claim. */
    @Test
    void hangsUpOnAnOperatorThatItHasGivenUpOn() throws IOException {
        try (ServerSocket silent =
                identity.tls().getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            variables.put("FIRN_OPERATOR_URL", "https://localhost:" + silent.getLocalPort());
            GrantTransport transport = transport(3_000);
            CompletableFuture<Reply> reply = loop.await(() -> Future.succeededFuture(transport.send(REQUEST)));

            try (SSLSocket sidecar = (SSLSocket) silent.accept()) {
                sidecar.startHandshake();
                assertUnavailable(reply.join(), "3000");

                // Retiring the client would close it too, but a whole reply timeout later.
                sidecar.setSoTimeout(2_000);
                assertThat(sidecar.getInputStream().readAllBytes()).asString().startsWith("POST " + WireFormat.PATH);
            }
        }
    }

    @Test
    void reportsAClosedPort() {
        variables.put("FIRN_OPERATOR_URL", "https://localhost:" + Ports.free());

        assertUnavailable(send(transport()), "refused");
    }

    @Test
    void sendsNoTokenToAServerThatItCannotVerify() throws Exception {
        variables.compute("FIRN_OPERATOR_URL", (name, url) -> url.replace("localhost", "127.0.0.1"));
        assertUnavailable(send(transport()), "subject alternative names");

        variables.putAll(operator.environment(tokenFile));
        variables.put("FIRN_OPERATOR_CA", HttpsOperator.Identity.create(folder).pem());
        assertUnavailable(send(transport()), "PKIX");

        assertThat(operator.calls()).isEmpty();
    }

    private GrantTransport transport() {
        return transport(GrantTransport.REPLY_TIMEOUT_MS);
    }

    private GrantTransport transport(long replyTimeoutMs) {
        return new HttpsGrantTransport(loop.vertx(), new EnvironmentConfig(variables).operator(), replyTimeoutMs);
    }

    private Reply exchange(GrantTransport transport, Response response) {
        script.add(response);
        return send(transport);
    }

    private Reply send(GrantTransport transport) {
        return loop.await(() -> Future.fromCompletionStage(transport.send(REQUEST)));
    }

    private Response nextResponse() {
        try {
            return script.take();
        } catch (InterruptedException stopped) {
            throw new IllegalStateException(stopped);
        }
    }

    private static void assertUnavailable(Reply reply, String cause) {
        assertThat(reply).isInstanceOfSatisfying(Refusal.class, refusal -> {
            assertThat(refusal.reason()).isEqualTo("OperatorUnavailable");
            assertThat(refusal.detail()).contains(cause);
        });
    }
}
