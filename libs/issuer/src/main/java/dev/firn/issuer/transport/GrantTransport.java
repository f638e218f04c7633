package dev.firn.issuer.transport;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.concurrent.CompletableFuture;

/** Carries one request to whatever grants it: the operator over HTTPS or, in {@code firn dev}, the same process. */
@FunctionalInterface
public interface GrantTransport {
    /** A reply that takes longer than this counts as lost. */
    long REPLY_TIMEOUT_MS = 10_000;

    /**
     * Sends the request once. It is called by the {@link Scheduler}, so it must not block. The result may complete on
     * any thread, and a failure counts as {@link Reason#OperatorUnavailable}.
     */
    CompletableFuture<Reply> send(Request request);
}
