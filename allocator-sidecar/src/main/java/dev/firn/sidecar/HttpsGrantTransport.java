package dev.firn.sidecar;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Bindings;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.sidecar.http.BoundedBody;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** Sends requests to the operator over HTTPS, with the pod's token. It is used on the event loop only. */
final class HttpsGrantTransport implements GrantTransport {
    private static final int CONNECT_TIMEOUT_MS = 2_000;
    private static final int MAX_CONNECTIONS = 8;

    /**
     * A connection is kept just long enough for quick fetches to share a handshake, so thousands of idle sidecars hold
     * none.
     */
    private static final int KEEP_ALIVE_S = 3;

    /** The refusals after which it connects anew, since another replica may do better. */
    private static final List<Reason> REPLICA_FAULTS = List.of(
            Reason.OperatorClockSkewed, Reason.StoreUnavailable, Reason.ShuttingDown, Reason.OperatorUnavailable);

    record Target(URI url, TrustManagerFactory trust, Path tokenFile) {}

    private final Vertx vertx;
    private final Target target;
    private final long replyTimeoutMs;
    private HttpClient client;

    HttpsGrantTransport(Vertx vertx, Target target, long replyTimeoutMs) {
        this.vertx = vertx;
        this.replyTimeoutMs = replyTimeoutMs;
        this.target = target;
        this.client = newClient(vertx, target);
    }

    @Override
    public CompletableFuture<Reply> send(Request request) {
        HttpClient used = client;
        Future<HttpClientRequest> opened = used.request(HttpMethod.POST, WireFormat.PATH);
        return opened.compose(post -> exchange(post, request))
                .timeout(replyTimeoutMs, TimeUnit.MILLISECONDS)
                // Hanging up tells the replica to drop the request, which another replica is about to get.
                .onFailure(failure -> opened.onSuccess(HttpClientRequest::reset))
                .otherwise(this::unavailable)
                .andThen((reply, never) -> {
                    if (reply instanceof Refusal refusal
                            && REPLICA_FAULTS.stream().anyMatch(refusal::is)) {
                        retire(used);
                    }
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    private Future<Reply> exchange(HttpClientRequest post, Request request) {
        String token;
        try {
            // The kubelet rotates the token. Its file is in memory, so reading it does not hold up the loop.
            token = Files.readString(target.tokenFile).strip();
        } catch (IOException unreadable) {
            return Future.failedFuture("cannot read the token: " + unreadable);
        }
        if (!token.matches("\\p{Graph}+")) {
            return Future.failedFuture(target.tokenFile + " holds no token");
        }
        Buffer body = new JsonObject(new LinkedHashMap<>(WireFormat.write(request))).toBuffer();
        return post.putHeader(HttpHeaders.AUTHORIZATION, "Bearer " + token)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .send(body)
                .compose(HttpsGrantTransport::readReply);
    }

    private static Future<Reply> readReply(HttpClientResponse response) {
        return BoundedBody.read(response, WireFormat.MAX_MESSAGE_BYTES).map(body -> {
            try {
                return WireFormat.readReply(new JsonObject(body).getMap());
            } catch (RuntimeException malformed) {
                throw new IllegalStateException(
                        "HTTP %d with no valid reply: %s".formatted(response.statusCode(), malformed.getMessage()),
                        malformed);
            }
        });
    }

    /**
     * Replaces the client, since all its connections may lead to one replica. Requests that are under way get to
     * finish.
     */
    private void retire(HttpClient used) {
        if (client.equals(used)) {
            client = newClient(vertx, target);
            used.shutdown(replyTimeoutMs, TimeUnit.MILLISECONDS);
        }
    }

    private Reply unavailable(Throwable failure) {
        // A failed handshake says why only in its cause.
        Throwable cause = failure instanceof SSLException ? requireNonNullElse(failure.getCause(), failure) : failure;
        return Reason.OperatorUnavailable.because("No answer from the operator at %s (%s). %s"
                .formatted(target.url, requireNonNullElse(cause.getMessage(), cause), remedy(failure)));
    }

    private static String remedy(Throwable failure) {
        if (failure instanceof UnknownHostException) {
            return "Its name does not resolve: check that this pod can reach the cluster's DNS, its dnsConfig, and the chart's clusterDomain.";
        }
        return "Check that it is running, and that network policies and the mesh let this pod reach that port.";
    }

    private static HttpClient newClient(Vertx vertx, Target target) {
        HttpClientOptions options = new HttpClientOptions()
                .setDefaultHost(target.url.getHost())
                .setDefaultPort(target.url.getPort() < 0 ? 443 : target.url.getPort())
                .setSsl(true)
                .setVerifyHost(true)
                .setTrustOptions(TrustOptions.wrap(target.trust))
                .setConnectTimeout(CONNECT_TIMEOUT_MS)
                .setKeepAliveTimeout(KEEP_ALIVE_S);
        return vertx.createHttpClient(
                options,
                new PoolOptions()
                        .setHttp1MaxSize(MAX_CONNECTIONS)
                        .setCleanerPeriod(KEEP_ALIVE_S * 1_000)
                        .setMaxWaitQueueSize(2 * Bindings.MAX_NAMES));
    }
}
