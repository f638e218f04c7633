package dev.firn.sidecar.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The server's end of the grant protocol, on loopback. */
public final class HttpsOperator implements AutoCloseable {
    /** A self-signed certificate for localhost. */
    public record Identity(SSLContext tls, String pem) {
        public static Identity create(Path folder) throws IOException, GeneralSecurityException, InterruptedException {
            Path file = Files.createTempDirectory(folder, "identity").resolve("keys.p12");
            char[] password = "throw-away".toCharArray();
            Process keytool = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "keytool")
                                    .toString(),
                            "-genkeypair",
                            "-alias",
                            "operator",
                            "-keyalg",
                            "EC",
                            "-dname",
                            "CN=operator",
                            "-ext",
                            "san=dns:localhost",
                            "-startdate",
                            "-1d",
                            "-validity",
                            "7300",
                            "-keystore",
                            file.toString(),
                            "-storepass",
                            new String(password))
                    .start();
            assertThat(keytool.waitFor()).isZero();
            KeyStore keys = KeyStore.getInstance(file.toFile(), password);
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, password);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(managers.getKeyManagers(), null, null);
            String encoded = Base64.getMimeEncoder()
                    .encodeToString(keys.getCertificate("operator").getEncoded());
            return new Identity(tls, "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
        }
    }

    public record Response(int status, String body) {
        public static Response of(Reply reply) {
            return new Response(
                    reply instanceof Refusal ? 503 : 200,
                    new JsonObject(new HashMap<>(WireFormat.write(reply))).encode());
        }
    }

    /** The client's port tells its connections apart. */
    public record Call(String authorization, int clientPort) {}

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final Identity identity;
    private final HttpsServer server;

    public HttpsOperator(Identity identity, Function<Request, Response> responder) throws IOException {
        this.identity = identity;
        this.server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(identity.tls));
        server.setExecutor(executor);
        server.createContext(WireFormat.PATH, exchange -> answer(exchange, responder));
        server.start();
    }

    public static HttpsOperator serving(Identity identity, GrantTransport operator) throws IOException {
        return new HttpsOperator(
                identity, request -> Response.of(operator.send(request).join()));
    }

    /** What a sidecar needs to reach it. */
    public Map<String, String> environment(Path tokenFile) {
        return Map.of(
                "FIRN_OPERATOR_URL",
                "https://localhost:" + server.getAddress().getPort(),
                "FIRN_OPERATOR_CA",
                identity.pem,
                "FIRN_TOKEN_FILE",
                tokenFile.toString());
    }

    public List<Call> calls() {
        return calls;
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }

    private void answer(HttpExchange exchange, Function<Request, Response> responder) throws IOException {
        try (exchange) {
            calls.add(new Call(
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    exchange.getRemoteAddress().getPort()));
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            Response response = responder.apply(WireFormat.readRequest(new JsonObject(body).getMap()));
            byte[] bytes = response.body.getBytes(UTF_8);
            exchange.sendResponseHeaders(response.status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
