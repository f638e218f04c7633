package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.firn.model.protocol.Reason;
import dev.firn.sidecar.net.EventLoop;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** For {@code helm test}: asks this pod's own sidecar for a name that only the operator can know about. */
final class Ping {
    private static final System.Logger LOG = System.getLogger(Ping.class.getName());
    private static final int ATTEMPTS = 10;
    private static final long PAUSE_NS = 1_000_000_000;
    private static final long TIMEOUT_SECONDS = 8;

    private Ping() {}

    /** Whether the operator accepted the sidecar's token and answered. */
    static boolean succeeds(String sidecarUrl) {
        try (EventLoop loop = new EventLoop()) {
            HttpClient client = loop.vertx().createHttpClient();
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                String answer = loop.await(
                        () -> client.request(new RequestOptions().setAbsoluteURI(sidecarUrl + "/v1/ids/firn-helm-test"))
                                .compose(request -> request.send().compose(HttpClientResponse::body))
                                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                                .map(Buffer::toString)
                                .otherwise(failure -> "The sidecar did not answer: " + failure));
                if (answer.contains('"' + Reason.UnknownName.name() + '"')) {
                    LOG.log(INFO, "The webhook added the sidecar. The operator answered.");
                    return true;
                }
                LOG.log(WARNING, answer);
                LockSupport.parkNanos(PAUSE_NS);
            }
            return false;
        }
    }
}
