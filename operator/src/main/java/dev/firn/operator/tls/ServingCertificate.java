package dev.firn.operator.tls;

import dev.firn.model.Clock;
import dev.firn.operator.config.OperatorConfig;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SSLOptions;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Gives the HTTPS servers their key and certificate, and replaces both when they are due or the CA has changed. */
@Singleton
public final class ServingCertificate {
    private static final Logger LOG = Logger.getLogger(ServingCertificate.class);
    private static final int TRUST_CHECK_SECONDS = 20;
    private static final int TLS_SETUP_TIMEOUT_SECONDS = 60;

    private final CaManager caManager;
    private final List<String> hosts;
    private final long renewalMs;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private CertificateAuthority issuer;
    private long issuedAtMonotonicMs = Clock.SYSTEM.monotonicMs();

    ServingCertificate(CaManager caManager, OperatorConfig config) {
        this.caManager = caManager;
        this.hosts = List.of(config.serviceHost(), config.qualifiedServiceHost());
        this.renewalMs = config.certificateRenewal().toMillis();
        this.issuer = caManager.refresh();
    }

    /** Starts the servers with a first certificate, and returns once they listen. Call it once. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches and logs its own failures.
    public void serve(Function<PemKeyCertOptions, List<Future<HttpServer>>> listen) {
        List<HttpServer> servers = listen.apply(issue(issuer)).stream()
                .map(ServingCertificate::await)
                .toList();
        timer.scheduleWithFixedDelay(
                () -> renewIfDue(servers), TRUST_CHECK_SECONDS, TRUST_CHECK_SECONDS, TimeUnit.SECONDS);
    }

    @PreDestroy
    void stop() {
        timer.shutdownNow();
    }

    private void renewIfDue(List<HttpServer> servers) {
        try {
            CertificateAuthority current = caManager.refresh();
            if (!current.equals(issuer)) {
                LOG.warn("The CA changed. Pods that were injected with the old one must be replaced.");
            } else if (Clock.SYSTEM.monotonicMs() - issuedAtMonotonicMs < renewalMs) {
                return;
            }
            SSLOptions renewed = new SSLOptions().setKeyCertOptions(issue(current));
            servers.forEach(server -> await(server.updateSSLOptions(renewed)));
            issuer = current;
            issuedAtMonotonicMs = Clock.SYSTEM.monotonicMs();
            LOG.info("Renewed the serving certificate.");
        } catch (RuntimeException failure) {
            LOG.warnf("Could not check the CA and the webhook's trust in it: %s", failure.getMessage());
        }
    }

    private PemKeyCertOptions issue(CertificateAuthority authority) {
        CertificateAuthority.Issued issued = authority.issue(hosts);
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
