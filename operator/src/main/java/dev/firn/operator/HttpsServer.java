package dev.firn.operator;

import dev.firn.core.protocol.Wire;
import dev.firn.operator.grant.GrantEndpoint;
import dev.firn.operator.inject.AdmissionEndpoint;
import dev.firn.operator.tls.QueuedHandshakes;
import dev.firn.operator.tls.ServingCertificate;
import io.quarkus.runtime.Startup;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The one port on which sidecars and the API server reach a replica. It opens only once they can trust it. */
@Startup
@Singleton
final class HttpsServer {
    private static final int IDLE_TIMEOUT_SECONDS = 30;
    private static final int ACCEPT_BACKLOG = 4_096;

    /** The API server's own limit on a request, and room for the review around it. */
    private static final int MAX_ADMISSION_BYTES = 4 * 1024 * 1024;

    HttpsServer(
            Vertx vertx,
            OperatorConfig config,
            ServingCertificate certificate,
            GrantEndpoint grants,
            AdmissionEndpoint admission) {
        Router router = Router.router(vertx);
        router.post(Wire.PATH)
                .handler(BodyHandler.create(false).setBodyLimit(Wire.MAX_MESSAGE_BYTES))
                .handler(grants);
        router.post("/inject")
                .handler(BodyHandler.create(false).setBodyLimit(MAX_ADMISSION_BYTES))
                .handler(admission);

        HttpServerOptions options = new HttpServerOptions()
                .setHost(config.httpsAddress())
                .setPort(config.httpsPort())
                .setSsl(true)
                .setSslEngineOptions(new QueuedHandshakes())
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
        certificate.serve(keys -> vertx.createHttpServer(options.setKeyCertOptions(keys))
                .requestHandler(router)
                .listen());
    }

    /** On the plain port, where a probe waits behind no handshake. That port opens after this one. */
    void routeProbes(@Observes Router plain) {
        plain.get("/healthz").handler(context -> context.response().end("ok"));
    }
}
