package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.net.PinnedCertificate;
import dev.firn.sidecar.net.ServerTls;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.TrustOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;

/** Forwards requests for IDs to the {@link PeerApi} of another gateway replica. It is used on the event loop only. */
public final class HttpPeerTransport implements PeerTransport {
    private static final int CONNECT_TIMEOUT_MS = 1_000;
    private static final int MAX_CONNECTIONS_PER_PEER = 16;

    /** The most certificates that it keeps a client for. There is usually one, and two during a renewal. */
    private static final int MAX_CLIENTS = 8;

    /** Several times a full batch with random gaps, which has the most runs. */
    private static final int MAX_REPLY_BYTES = 2 << 20;

    private final Vertx vertx;
    private final String authority;
    private final Optional<ServerTls> tls;

    /** The clients by the fingerprint that each trusts, oldest first. The one without TLS is under empty text. */
    private final Map<String, HttpClient> clients = new LinkedHashMap<>();

    /** The IP address, the port and the TLS are this replica's own. */
    public HttpPeerTransport(Vertx vertx, String ip, int port, Optional<ServerTls> tls) {
        this.vertx = vertx;
        this.authority = (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port;
        this.tls = tls;
    }

    @Override
    public String ownAddress() {
        return authority
                + tls.map(it -> "#" + PinnedCertificate.fingerprint(it.leafCertificate()))
                        .orElse("");
    }

    @Override
    public CompletableFuture<List<DrawResult.Run>> draw(Peer peer, ResourceKey resource, int count) {
        Matcher address = Peer.ADDRESS.matcher(peer.address());
        if (!address.matches()) {
            return CompletableFuture.failedFuture(new IllegalArgumentException("The peer has no address"));
        }
        String ip = address.group(1).replace("[", "").replace("]", "");
        Future<HttpClientRequest> opened = clientFor(requireNonNullElse(address.group(3), ""))
                .request(
                        HttpMethod.GET,
                        Integer.parseInt(address.group(2)),
                        ip,
                        PeerApi.PATH + resource + "?count=" + count);
        return opened.compose(request -> request.putHeader(HttpHeaders.AUTHORIZATION, "Bearer " + peer.credential())
                        .send()
                        .compose(HttpPeerTransport::readRuns))
                .timeout(REPLY_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .onFailure(failure -> {
                    if (failure instanceof TimeoutException) {
                        opened.onSuccess(HttpClientRequest::reset);
                    }
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    private static Future<List<DrawResult.Run>> readRuns(HttpClientResponse response) {
        return BoundedBody.read(response, MAX_REPLY_BYTES).map(JsonObject::new).map(body -> {
            if (response.statusCode() == 503) {
                throw new RefusedException(new Refusal(
                        body.getString("reason"),
                        body.getString("detail"),
                        1_000 * Long.parseLong(response.getHeader("retry-after"))));
            }
            return body.getJsonArray("runs").stream()
                    .map(JsonObject.class::cast)
                    .map(run -> new DrawResult.Run(
                            Long.parseLong(run.getString("first")), run.getInteger("count"), run.getLong("stride")))
                    .toList();
        });
    }

    private HttpClient clientFor(String fingerprint) {
        if (!clients.containsKey(fingerprint) && clients.size() == MAX_CLIENTS) {
            requireNonNull(clients.remove(clients.keySet().iterator().next()))
                    .shutdown(REPLY_TIMEOUT_MS, TimeUnit.MILLISECONDS);
        }
        return clients.computeIfAbsent(fingerprint, this::newClient);
    }

    private HttpClient newClient(String fingerprint) {
        HttpClientOptions options = new HttpClientOptions().setConnectTimeout(CONNECT_TIMEOUT_MS);
        if (!fingerprint.isEmpty()) {
            // A certificate names the Service and not the pod, so the operator passes on which one to expect.
            options.setSsl(true)
                    .setVerifyHost(false)
                    .setTrustOptions(TrustOptions.wrap(new PinnedCertificate(fingerprint)));
        }
        return vertx.createHttpClient(
                options,
                new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS_PER_PEER).setMaxWaitQueueSize(Bindings.MAX_NAMES));
    }
}
