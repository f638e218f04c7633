package dev.firn.operator;

import dev.firn.core.Clock;
import dev.firn.core.protocol.Wire;
import dev.firn.operator.grant.GrantEndpoint;
import dev.firn.operator.inject.AdmissionEndpoint;
import dev.firn.operator.tls.CertificateAuthority;
import dev.firn.operator.tls.TrustKeeper;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** The one port on which sidecars and the API server reach a replica. It opens only once they can trust it. */
@Startup
@Singleton
final class HttpsServer {
    private static final Logger LOG = Logger.getLogger(HttpsServer.class);

    private static final int PORT = 8443;
    private static final int IDLE_TIMEOUT_SECONDS = 30;
    private static final int ACCEPT_BACKLOG = 4_096;
    private static final int TRUST_CHECK_SECONDS = 20;
    private static final int TLS_SETUP_TIMEOUT_SECONDS = 60;

    /** The API server's own limit on a request, and room for the review around it. */
    private static final int MAX_ADMISSION_BYTES = 4 * 1024 * 1024;

    private final TrustKeeper trust;
    private final String host;
    private final HttpServer server;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final long renewalMs;
    private CertificateAuthority issuer;
    private long issuedAtMonotonicMs = Clock.SYSTEM.monotonicMs();

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches and logs its own failures.
    HttpsServer(
            Vertx vertx, OperatorConfig config, TrustKeeper trust, GrantEndpoint grants, AdmissionEndpoint admission) {
        this.trust = trust;
        this.host = config.serviceHost();
        this.renewalMs = config.certificateRenewal().toMillis();
        this.issuer = trust.refresh();

        Router router = Router.router(vertx);
        router.get("/healthz").handler(context -> context.response().end("ok"));
        router.post(Wire.PATH)
                .handler(BodyHandler.create(false).setBodyLimit(Wire.MAX_MESSAGE_BYTES))
                .handler(grants);
        router.post("/inject")
                .handler(BodyHandler.create(false).setBodyLimit(MAX_ADMISSION_BYTES))
                .handler(admission);
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(servingCertificate(issuer, host))
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
        this.server =
                await(vertx.createHttpServer(options).requestHandler(router).listen(PORT));
        timer.scheduleWithFixedDelay(this::followAuthority, TRUST_CHECK_SECONDS, TRUST_CHECK_SECONDS, TimeUnit.SECONDS);
    }

    @PreDestroy
    void stop() {
        timer.shutdownNow();
    }

    private void followAuthority() {
        try {
            CertificateAuthority current = trust.refresh();
            if (!current.equals(issuer)) {
                LOG.warn("The CA changed. Pods that were injected with the old one must be replaced.");
            } else if (Clock.SYSTEM.monotonicMs() - issuedAtMonotonicMs < renewalMs) {
                return;
            }
            await(server.updateSSLOptions(new SSLOptions().setKeyCertOptions(servingCertificate(current, host))));
            issuer = current;
            issuedAtMonotonicMs = Clock.SYSTEM.monotonicMs();
            LOG.info("Renewed the serving certificate.");
        } catch (RuntimeException failure) {
            LOG.warnf("Could not check the CA and the webhook's trust in it: %s", failure.getMessage());
        }
    }

    private static PemKeyCertOptions servingCertificate(CertificateAuthority authority, String host) {
        CertificateAuthority.Issued issued = authority.issue(host);
        return new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(issued.certificatePem()))
                .setKeyValue(Buffer.buffer(issued.keyPem()));
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(TLS_SETUP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
