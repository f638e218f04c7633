package dev.firn.sidecar.dispense;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Makes any link to the operator safe for the event loop: every call ends in a reply, in time, in a later turn. */
public final class GrantClient {
    private static final int RELEASE_ATTEMPTS = 3;
    private static final long RELEASE_RETRY_MS = 100;

    /** Lets a link's own timeout come first, since that knows the cause. */
    private static final long TIMEOUT_MARGIN_MS = 500;

    private final Vertx vertx;
    private final Function<Request, CompletableFuture<Reply>> link;
    private final long replyTimeoutMs;

    public GrantClient(Vertx vertx, Function<Request, CompletableFuture<Reply>> link, long replyTimeoutMs) {
        this.vertx = vertx;
        this.link = link;
        this.replyTimeoutMs = replyTimeoutMs;
    }

    Future<Reply> send(Request request) {
        Context context = vertx.getOrCreateContext();
        Promise<Void> nextTurn = Promise.promise();
        context.runOnContext(nextTurn::complete);
        return nextTurn.future()
                .compose(nothing -> Future.fromCompletionStage(link.apply(request), context)
                        .timeout(replyTimeoutMs + TIMEOUT_MARGIN_MS, TimeUnit.MILLISECONDS))
                .otherwise(GrantClient::unavailable);
    }

    /**
     * As patient as for a grant, since many pods stop at once just when nodes are busiest. A workerId that is not released
     * comes free when its ceiling passes.
     */
    Future<Reply> release(Request.Release release) {
        return release(release, RELEASE_ATTEMPTS)
                .timeout(replyTimeoutMs, TimeUnit.MILLISECONDS)
                .otherwise(GrantClient::unavailable);
    }

    private Future<Reply> release(Request.Release release, int attemptsLeft) {
        return send(release)
                .compose(reply -> reply instanceof Refusal && attemptsLeft > 1
                        ? vertx.timer(RELEASE_RETRY_MS).compose(later -> release(release, attemptsLeft - 1))
                        : Future.succeededFuture(reply));
    }

    private static Reply unavailable(Throwable cause) {
        return Reason.OperatorUnavailable.because("No answer from the operator (" + cause + "). Check its log.");
    }
}
