package dev.firn.operator;

import dev.firn.model.protocol.WireFormat;
import dev.firn.operator.grant.GrantEndpoint;
import dev.firn.operator.inject.AdmissionEndpoint;
import dev.firn.operator.tls.QueuedHandshakes;
import dev.firn.operator.tls.ServingCertificate;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * The ports on which sidecars and the API server reach a replica. They open only once those can trust it. Each has its
 * own queue of handshakes, so that a crowd of sidecars cannot keep pods from being created.
 */
@Startup
@Singleton
final class HttpsServers {
    private static final int IDLE_TIMEOUT_SECONDS = 30;
    private static final int ACCEPT_BACKLOG = 4_096;

    /** The API server's own limit on a request, and room for the review around it. */
    private static final int MAX_ADMISSION_BYTES = 4 * 1024 * 1024;

    private record Route(int port, String path, int maxBodyBytes, Handler<RoutingContext> handler) {}

    HttpsServers(
            Vertx vertx,
            OperatorConfig config,
            ServingCertificate certificate,
            GrantEndpoint grants,
            AdmissionEndpoint admission) {
        List<Route> routes = List.of(
                new Route(config.grantPort(), WireFormat.PATH, WireFormat.MAX_MESSAGE_BYTES, grants),
                new Route(config.webhookPort(), "/inject", MAX_ADMISSION_BYTES, admission));
        certificate.serve(keys -> routes.stream()
                .map(route -> listen(vertx, config.httpsAddress(), route, keys))
                .toList());
    }

    /** On the plain port, where a probe waits behind no handshake. That port opens after these. */
    void routeProbes(@Observes Router plain) {
        plain.get("/healthz").handler(context -> context.response().end("ok"));
    }

    private static Future<HttpServer> listen(Vertx vertx, String address, Route route, PemKeyCertOptions keys) {
        Router router = Router.router(vertx);
        router.post(route.path)
                .handler(BodyHandler.create(false).setBodyLimit(route.maxBodyBytes))
                .handler(route.handler);
        HttpServerOptions options = new HttpServerOptions()
                .setHost(address)
                .setPort(route.port)
                .setSsl(true)
                .setKeyCertOptions(keys)
                .setSslEngineOptions(new QueuedHandshakes())
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
        return vertx.createHttpServer(options).requestHandler(router).listen();
    }
}
