package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.keys.KeyAccess;
import dev.firn.sidecar.keys.KeyRegistry;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionGuard;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.Server;
import dev.firn.sidecar.net.ServerTls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A gateway's HTTP port. It finds each request's key, and passes the request to the same {@link IdApi} as a sidecar has. */
public final class GatewayHttp {

    private static final String BEARER = "Bearer ";
    private static final CharSequence REPLICA_HEADER = HttpHeaders.createOptimized("Firn-Replica");

    /** Vert.x does not show a request's channel, so a connection's first request finds its access by the two addresses. */
    private record Addresses(SocketAddress remote, SocketAddress local) {}

    private final Map<Addresses, KeyAccess> byAddresses = new HashMap<>();
    private final Map<HttpConnection, KeyAccess> byConnection = new HashMap<>();
    private final CharSequence replica =
            HttpHeaders.createOptimized(UUID.randomUUID().toString());
    private final KeyRegistry keys;
    private final IdApi ids;
    private final PeerApi peers;
    private final BusyPoll busyPoll;
    private boolean draining;

    public GatewayHttp(KeyRegistry keys, IdApi ids, PeerApi peers, BusyPoll busyPoll) {
        this.keys = keys;
        this.ids = ids;
        this.peers = peers;
        this.busyPoll = busyPoll;
    }

    public Server.Starter starter(ConnectionLimit limit, Optional<ServerTls> tls) {
        return BoundedServer.starter(limit, channel -> handlersFor(channel, limit, tls), this::handle);
    }

    /** From now on each reply ends its connection, so that callers move to other replicas with no failed request. */
    public void drain() {
        draining = true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail in a way that needs handling.
    private List<ChannelHandler> handlersFor(Channel channel, ConnectionLimit limit, Optional<ServerTls> tls) {
        Addresses addresses = new Addresses(
                SocketAddress.inetSocketAddress((InetSocketAddress) channel.remoteAddress()),
                SocketAddress.inetSocketAddress((InetSocketAddress) channel.localAddress()));
        KeyAccess access = keys.open(channel.remoteAddress(), () -> ConnectionGuard.closeAtOnce(channel));
        byAddresses.put(addresses, access);
        channel.closeFuture().addListener(closed -> {
            byAddresses.remove(addresses, access);
            access.close();
        });
        ChannelHandler estimator = new RequestHeapEstimator(limit, access::heap);
        return tls.map(it -> List.of(it.newHandler(channel), estimator)).orElse(List.of(estimator));
    }

    private void handle(HttpServerRequest request) {
        HttpConnection connection = request.connection();
        KeyAccess access = byConnection.computeIfAbsent(connection, this::findAccess);
        if (access == null) {
            return; // The connection closed while this request waited in its pipeline.
        }
        String path = requireNonNullElse(request.path(), "");
        if (path.startsWith(PeerApi.PATH)) {
            peers.handle(request, requireNonNullElse(secretOf(request, path), ""), access::keepOpenForReplica);
            return;
        }
        if (draining) {
            request.response()
                    .putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE)
                    .endHandler(sent -> connection.close());
        }
        if (path.endsWith("/runs") || path.endsWith("/pairs")) {
            request.response().putHeader(REPLICA_HEADER, replica);
        }
        access.presentKey(secretOf(request, path));
        ids.handle(request, access);
        busyPoll.afterReply();
    }

    private @Nullable KeyAccess findAccess(HttpConnection connection) {
        connection.closeHandler(closed -> byConnection.remove(connection));
        return byAddresses.get(new Addresses(connection.remoteAddress(), connection.localAddress()));
    }

    private static @Nullable String secretOf(HttpServerRequest request, String path) {
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return authorization.substring(BEARER.length()).strip();
        }
        // Tinyid's callers always send a token. One that is too short to be a key leaves them anonymous.
        String token = path.startsWith("/tinyid/") ? Requests.parameter(request, "token") : null;
        return token == null || token.length() < Access.MIN_SECRET_CHARS ? null : token;
    }
}
