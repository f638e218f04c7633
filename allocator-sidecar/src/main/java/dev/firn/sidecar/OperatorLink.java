package dev.firn.sidecar;

import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import java.util.concurrent.CompletableFuture;

/** Carries a sidecar's requests to whatever grants them. */
@FunctionalInterface
public interface OperatorLink {
    /** A reply that takes longer counts as lost. */
    long REPLY_TIMEOUT_MS = 10_000;

    /** Called on the event loop, so it must not block. A failure counts as {@link Reason#OperatorUnavailable}. */
    CompletableFuture<Reply> send(Request request);
}
