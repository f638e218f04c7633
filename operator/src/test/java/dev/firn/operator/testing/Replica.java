package dev.firn.operator.testing;

import static org.awaitility.Awaitility.await;

import dev.firn.crds.SecretValues;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The packaged operator in a process of its own, on loopback. */
public final class Replica implements AutoCloseable {
    public static final String NAMESPACE = "firn-system";
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final String LOOPBACK = "127.0.0.1";
    private static final String ADMISSION = """
        {"request": {"uid": "1", "namespace": "shop", "object": {
          "metadata": {"annotations": {"firn.dev/ids": "orders, tickets"}}, "spec": {"containers": [{"name": "app"}]}}}}""";

    private final int grantPort = freePort();
    private final int webhookPort = freePort();
    private final int plainPort = freePort();
    private final Vertx vertx = Vertx.vertx();
    private final HttpClient plain = vertx.createHttpClient();
    private final Process process;
    private final HttpClient https;

    /** Returns once it is ready. */
    public Replica(List<String> command, StandInApiServer api) throws IOException {
        this(command, api, Map.of());
    }

    private Replica(List<String> command, StandInApiServer api, Map<String, String> extraEnvironment)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment(api));
        builder.environment().putAll(extraEnvironment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        new Thread(() -> process.inputReader().lines().forEach(System.err::println)).start();
        await().atMost(TIMEOUT)
                .ignoreExceptions()
                .failFast(() -> !process.isAlive())
                .until(() -> status("/healthz") == 200);

        String ca = new SecretValues(api.client()).read(NAMESPACE, "firn-ca", "tls.crt");
        https = vertx.createHttpClient(new HttpClientOptions()
                .setSsl(true)
                .setVerifyHost(false)
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(ca))));
    }

    /** The one that this module has just built. */
    public static Replica packaged(StandInApiServer api) throws IOException {
        return packaged(api, Map.of());
    }

    public static Replica packaged(StandInApiServer api, Map<String, String> extraEnvironment) throws IOException {
        String java = Path.of(System.getenv("FIRN_JDK25_HOME"), "bin", "java").toString();
        return new Replica(
                List.of(java, "@jvm.options", "-jar", "target/quarkus-app/quarkus-run.jar"), api, extraEnvironment);
    }

    public String get(String path) {
        return join(plain.request(HttpMethod.GET, plainPort, LOOPBACK, path)
                        .compose(request -> request.send().compose(HttpClientResponse::body)))
                .toString();
    }

    public int status(String path) {
        return join(plain.request(HttpMethod.GET, plainPort, LOOPBACK, path).compose(HttpClientRequest::send))
                .statusCode();
    }

    public int grantPort() {
        return grantPort;
    }

    /** Whether the webhook lets an annotated pod in. Each call makes a connection of its own. */
    public boolean admitsAPod() {
        Future<HttpClientRequest> opened = https.request(HttpMethod.POST, webhookPort, LOOPBACK, "/inject")
                .map(request -> request.putHeader("Connection", "close"));
        return send(opened, new JsonObject(ADMISSION)).getJsonObject("response").getBoolean("allowed");
    }

    public Reply ask(Request request) {
        return WireFormat.readReply(send(openGrant(), json(request)).getMap());
    }

    /** Returns what hangs up. */
    public Runnable askWithoutWaiting(Request request) {
        HttpClientRequest sent = join(openGrant());
        join(sent.end(json(request).toBuffer()));
        return sent::reset;
    }

    /** Sends SIGTERM, and waits for its end. */
    @Override
    public void close() {
        join(vertx.close());
        process.toHandle().destroy();
        process.onExit().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    }

    private static JsonObject send(Future<HttpClientRequest> opened, JsonObject body) {
        return join(opened.compose(request -> request.send(body.toBuffer()).compose(HttpClientResponse::body)))
                .toJsonObject();
    }

    private Future<HttpClientRequest> openGrant() {
        return https.request(HttpMethod.POST, grantPort, LOOPBACK, WireFormat.PATH)
                .map(request -> request.putHeader("Authorization", "Bearer pod-token"));
    }

    /** It names no cluster but the stand-in. */
    private Map<String, String> environment(StandInApiServer api) {
        return Map.ofEntries(
                Map.entry("KUBERNETES_AUTH_TRYKUBECONFIG", "false"),
                Map.entry("KUBERNETES_AUTH_TRYSERVICEACCOUNT", "false"),
                Map.entry("KUBERNETES_MASTER", api.url()),
                Map.entry("KUBERNETES_CERTS_CA_FILE", api.certificateFile()),
                Map.entry("QUARKUS_HTTP_HOST", LOOPBACK),
                Map.entry("QUARKUS_HTTP_PORT", Integer.toString(plainPort)),
                Map.entry("FIRN_HTTPS_ADDRESS", LOOPBACK),
                Map.entry("FIRN_GRANT_PORT", Integer.toString(grantPort)),
                Map.entry("FIRN_WEBHOOK_PORT", Integer.toString(webhookPort)),
                Map.entry("FIRN_CLUSTER_DOMAIN", "cluster.local"),
                Map.entry("FIRN_NAMESPACE", NAMESPACE),
                Map.entry("FIRN_SIDECAR_IMAGE", "firn-sidecar"),
                Map.entry("FIRN_SIDECAR_PULL_POLICY", "Never"),
                Map.entry("FIRN_SIDECAR_RESOURCES", "{\"limits\": {\"memory\": \"128Mi\"}}"),
                Map.entry("FIRN_SIDECAR_GUARANTEED_CPU", "1"),
                Map.entry("FIRN_SIDECAR_BYPASSES_MESH", "true"),
                Map.entry("FIRN_CLUSTER_INDEX", "0"),
                Map.entry("FIRN_CLUSTER_COUNT", "1"),
                Map.entry("FIRN_CLUSTER_WAS_ALONE", "false"),
                Map.entry("FIRN_CERTIFICATE_RENEWAL", "24h"));
    }

    private static JsonObject json(Request request) {
        return new JsonObject(new HashMap<>(WireFormat.write(request)));
    }

    private static <T> T join(Future<T> result) {
        return result.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
