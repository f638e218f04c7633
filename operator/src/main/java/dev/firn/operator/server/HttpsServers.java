package dev.firn.operator.server;

import dev.firn.model.KubernetesNames;
import dev.firn.model.protocol.WireFormat;
import dev.firn.operator.config.OperatorConfig;
import dev.firn.operator.grant.GrantEndpoint;
import dev.firn.operator.inject.AdmissionEndpoint;
import dev.firn.operator.tls.QueuedHandshakes;
import dev.firn.operator.tls.ServingCertificate;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Listens for sidecars on one port, and for the API server's webhook calls on another. Each port has its own queue of
 * TLS handshakes, so that a crowd of sidecars cannot keep pods from being created.
 */
@Singleton
public final class HttpsServers {
    private static final int IDLE_TIMEOUT_SECONDS = 30;
    private static final int ACCEPT_BACKLOG = 4_096;
    private static final long TICK_PERIOD_MS = 1_000;

    /** This is the API server's own limit on a request, plus room for the AdmissionReview around it. */
    private static final int MAX_ADMISSION_BYTES = 4 * 1024 * 1024;

    private record Route(int port, String path, int maxBodyBytes, Handler<RoutingContext> handler) {}

    private final Vertx vertx;
    private final String host;
    private final ServingCertificate certificate;
    private final List<Route> routes;
    private final AtomicLong ticks = new AtomicLong();

    HttpsServers(
            Vertx vertx,
            OperatorConfig config,
            ServingCertificate certificate,
            GrantEndpoint grants,
            AdmissionEndpoint admission) {
        this.vertx = vertx;
        this.host = config.httpsAddress();
        this.certificate = certificate;
        this.routes = List.of(
                new Route(config.grantPort(), WireFormat.PATH, WireFormat.MAX_MESSAGE_BYTES, grants),
                new Route(config.webhookPort(), KubernetesNames.WEBHOOK_PATH, MAX_ADMISSION_BYTES, admission));
    }

    /** Returns once both ports listen. Call it once. */
    public void start() {
        certificate.serve(
                keys -> routes.stream().map(route -> listen(route, keys)).toList());
        // Vert.x gives all that one thread starts the same event loop, so this timer shares the servers' loop.
        vertx.setPeriodic(TICK_PERIOD_MS, timer -> ticks.incrementAndGet());
    }

    /** Returns a count that rises every second, unless the servers' event loop is blocked. */
    public long eventLoopTicks() {
        return ticks.get();
    }

    /** Returns the addresses at which this process can reach its own two ports. */
    public List<InetSocketAddress> localAddresses() {
        InetAddress bound = new InetSocketAddress(host, 0).getAddress();
        InetAddress local = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
        return routes.stream()
                .map(route -> new InetSocketAddress(local, route.port))
                .toList();
    }

    private Future<HttpServer> listen(Route route, PemKeyCertOptions keys) {
        Router router = Router.router(vertx);
        router.post(route.path)
                .handler(BodyHandler.create(false).setBodyLimit(route.maxBodyBytes))
                .handler(route.handler);
        HttpServerOptions options = new HttpServerOptions()
                .setHost(host)
                .setPort(route.port)
                .setSsl(true)
                .setKeyCertOptions(keys)
                .setSslEngineOptions(new QueuedHandshakes())
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
        return vertx.createHttpServer(options).requestHandler(router).listen();
    }
}
