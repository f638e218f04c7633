package dev.firn.sidecar;

import dev.firn.model.protocol.Reason;
import dev.firn.sidecar.log.Log;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** For {@code helm test}: asks this pod's own sidecar for a name that only the operator can know about. */
final class Ping {
    private static final int ATTEMPTS = 10;
    private static final long PAUSE_NS = 1_000_000_000;
    private static final long TIMEOUT_SECONDS = 8;

    private Ping() {}

    /** Whether the operator accepted the sidecar's token and answered. */
    static boolean succeeds(String sidecarUrl, Log log) {
        try (EventLoop loop = new EventLoop(log)) {
            HttpClient client = loop.vertx().createHttpClient();
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                String answer = loop.await(
                        () -> client.request(new RequestOptions().setAbsoluteURI(sidecarUrl + "/v1/ids/firn-helm-test"))
                                .compose(request -> request.send().compose(HttpClientResponse::body))
                                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                                .map(Buffer::toString)
                                .otherwise(failure -> "The sidecar did not answer: " + failure));
                if (answer.contains('"' + Reason.UnknownName.name() + '"')) {
                    log.info("The webhook added the sidecar. The operator answered.");
                    return true;
                }
                log.warn(answer);
                LockSupport.parkNanos(PAUSE_NS);
            }
            return false;
        }
    }
}
