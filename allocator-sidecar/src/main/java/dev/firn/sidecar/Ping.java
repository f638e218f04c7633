package dev.firn.sidecar;

import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.sidecar.log.Log;
import io.vertx.core.Future;
import java.util.concurrent.locks.LockSupport;

/** For {@code helm test}: asks the operator a question that changes nothing, as a sidecar would. */
final class Ping {
    private static final int ATTEMPTS = 10;
    private static final long PAUSE_NS = 1_000_000_000;

    private Ping() {}

    /** Whether the operator accepted this pod's token and answered. */
    static boolean succeeds(HttpsOperatorLink.Target operator, Log log) {
        try (EventLoop loop = new EventLoop(log)) {
            OperatorLink link = new HttpsOperatorLink(loop.vertx(), operator, OperatorLink.REPLY_TIMEOUT_MS);
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                Reply reply = loop.await(() -> Future.succeededFuture(link.send(new Request.Lookup("ping"))))
                        .join();
                if (!(reply instanceof Refusal refusal) || refusal.is(Reason.UnknownName)) {
                    log.info("The operator answered.");
                    return true;
                }
                log.warn(refusal.reason() + ": " + refusal.detail());
                LockSupport.parkNanos(PAUSE_NS);
            }
            return false;
        }
    }
}
