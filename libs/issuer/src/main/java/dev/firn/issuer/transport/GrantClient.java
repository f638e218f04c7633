package dev.firn.issuer.transport;

import static java.util.Objects.requireNonNullElse;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Calls the operator through a {@link GrantTransport}. Whatever the transport does, each call ends in exactly one reply,
 * within a time limit, in a later task of the {@link Scheduler}.
 */
public final class GrantClient {
    private static final int RELEASE_ATTEMPTS = 3;
    private static final long RELEASE_RETRY_MS = 100;

    /** The transport's own timeout should come first, since its message names the cause. */
    private static final long TIMEOUT_MARGIN_MS = 500;

    private static final Reply TIMED_OUT = unavailable("timed out");

    private final GrantTransport transport;
    private final Scheduler scheduler;

    public GrantClient(GrantTransport transport, Scheduler scheduler) {
        this.transport = transport;
        this.scheduler = scheduler;
    }

    /** Sends the request once. If no reply comes, {@code onReply} gets a refusal. */
    public void send(Request request, Consumer<Reply> onReply) {
        scheduler.execute(() -> call(
                request,
                new Deadline<>(scheduler, GrantTransport.REPLY_TIMEOUT_MS + TIMEOUT_MARGIN_MS, TIMED_OUT, onReply)));
    }

    /**
     * Gives a workerId or an ordering lease back, with a few retries. It waits as long as for a grant, since many pods stop at once just when
     * nodes are busiest. A workerId that is not released comes free when its lease ends.
     */
    public void release(Request.OfHolder release, Consumer<Reply> onReply) {
        release(
                release,
                RELEASE_ATTEMPTS,
                new Deadline<>(scheduler, GrantTransport.REPLY_TIMEOUT_MS, TIMED_OUT, onReply));
    }

    private void release(Request.OfHolder release, int attemptsLeft, Consumer<Reply> onReply) {
        send(release, reply -> {
            if (reply instanceof Refusal && attemptsLeft > 1) {
                scheduler.schedule(RELEASE_RETRY_MS, () -> release(release, attemptsLeft - 1, onReply));
            } else {
                onReply.accept(reply);
            }
        });
    }

    /** The reply is handled outside the future, which would swallow an exception from its handler. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the scheduler has stopped.
    private void call(Request request, Consumer<Reply> onReply) {
        CompletableFuture.completedFuture(request)
                .thenCompose(transport::send)
                .exceptionally(failure -> unavailable(
                        requireNonNullElse(failure.getCause(), failure).toString()))
                .thenAccept(reply -> scheduler.execute(() -> onReply.accept(reply)));
    }

    private static Reply unavailable(String cause) {
        return Reason.OperatorUnavailable.because("No answer from the operator (" + cause + "). Check its log.");
    }
}
