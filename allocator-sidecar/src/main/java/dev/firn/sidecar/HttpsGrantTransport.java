package dev.firn.sidecar;

import static dev.firn.issuer.pod.OperatorEndpoint.KEEP_ALIVE_S;

import dev.firn.issuer.pod.OperatorEndpoint;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Bindings;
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
import java.util.LinkedHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends requests to the operator over HTTPS, with the pod's token. It is used on the event loop only. */
final class HttpsGrantTransport implements GrantTransport {
    private static final int CONNECT_TIMEOUT_MS = 2_000;
    private static final int MAX_CONNECTIONS = 8;

    private final Vertx vertx;
    private final OperatorEndpoint target;
    private final long replyTimeoutMs;
    private HttpClient client;

    HttpsGrantTransport(Vertx vertx, OperatorEndpoint target, long replyTimeoutMs) {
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
                .otherwise(target::unavailable)
                .andThen((reply, never) -> {
                    if (OperatorEndpoint.isReplicaFault(reply)) {
                        retire(used);
                    }
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    private Future<Reply> exchange(HttpClientRequest post, Request request) {
        String authorization;
        try {
            // The token's file is in memory, so reading it does not hold up the loop.
            authorization = target.readAuthorization();
        } catch (IOException unreadable) {
            return Future.failedFuture(String.valueOf(unreadable.getMessage()));
        }
        Buffer body = new JsonObject(new LinkedHashMap<>(WireFormat.write(request))).toBuffer();
        return post.putHeader(HttpHeaders.AUTHORIZATION, authorization)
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

    private static HttpClient newClient(Vertx vertx, OperatorEndpoint target) {
        HttpClientOptions options = new HttpClientOptions()
                .setDefaultHost(target.url().getHost())
                .setDefaultPort(target.port())
                .setSsl(true)
                .setVerifyHost(true)
                .setTrustOptions(TrustOptions.wrap(target.trust()))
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
