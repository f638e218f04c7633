package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A mutating webhook for one namespace's pods, served by the test's own JVM. The API server calls webhooks in the order
 * of their names.
 */
public final class FakeWebhook implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PASSWORD = "stand-in";
    private static final String CONFIGURATION = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: %s}
            webhooks:
              - name: stand-in.example.com
                clientConfig: {url: "https://%s/", caBundle: %s}
                rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
                namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                sideEffects: None
                timeoutSeconds: 30
                admissionReviewVersions: [v1]
            """;

    private final Path dir = Folders.create();
    private final Namespace namespace;
    private final String name;
    private final HttpsServer server;
    private final Command.Running relay;

    /** Registers the webhook, and returns once the API server calls it. {@code mutate} edits a pod's {@code spec}. */
    public FakeWebhook(Namespace namespace, String name, Consumer<JsonNode> mutate)
            throws IOException, GeneralSecurityException {
        this.namespace = namespace;
        this.name = name;
        AtomicBoolean called = new AtomicBoolean();
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls()));
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] review = review(JSON.readTree(exchange.getRequestBody()), mutate);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, review.length);
                exchange.getResponseBody().write(review);
                called.set(true);
            }
        });
        server.start();
        relay = namespace.cluster().node().expose(server.getAddress().getPort(), dir.resolve("relay.sock"));
        String caBundle = Base64.getEncoder().encodeToString(Files.readAllBytes(dir.resolve("crt")));
        namespace.apply(CONFIGURATION.formatted(name, LocalBackend.EXPOSED_AT, caBundle, namespace.name()));
        Waits.until(name + " is called", () -> {
            namespace.creatingPod("probe", null).with("--dry-run=server").run();
            assertThat(called).isTrue();
        });
    }

    @Override
    public void close() {
        namespace.kubectl("delete", "mutatingwebhookconfiguration", name).run();
        relay.close();
        server.stop(0);
        Folders.delete(dir);
    }

    private static byte[] review(JsonNode asked, Consumer<JsonNode> mutate) throws IOException {
        JsonNode spec = asked.at("/request/object/spec");
        mutate.accept(spec);
        byte[] patch = JSON.writeValueAsBytes(List.of(Map.of("op", "replace", "path", "/spec", "value", spec)));
        return JSON.writeValueAsBytes(Map.of(
                "apiVersion",
                "admission.k8s.io/v1",
                "kind",
                "AdmissionReview",
                "response",
                Map.of("uid", asked.at("/request/uid"), "allowed", true, "patchType", "JSONPatch", "patch", patch)));
    }

    private SSLContext tls() throws IOException, GeneralSecurityException {
        Command openssl = Command.of("env", "-C", dir.toString(), "openssl");
        openssl.with(
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=stand-in",
                        "-keyout",
                        "key",
                        "-out",
                        "crt")
                .with("-addext", "subjectAltName=IP:" + LocalBackend.EXPOSED_AT.split(":", -1)[0])
                .run();
        openssl.with("pkcs12", "-export", "-inkey", "key", "-in", "crt", "-out", "p12", "-password", "pass:" + PASSWORD)
                .run();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(dir.resolve("p12").toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
