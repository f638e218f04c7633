package dev.firn.issuer.transport;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.concurrent.CompletableFuture;

/** Carries a sidecar's requests to whatever grants them. */
@FunctionalInterface
public interface GrantTransport {
    /** A reply that takes longer counts as lost. */
    long REPLY_TIMEOUT_MS = 10_000;

    /** Called on the event loop, so it must not block. A failure counts as {@link Reason#OperatorUnavailable}. */
    CompletableFuture<Reply> send(Request request);
}
