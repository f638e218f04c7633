package dev.firn.issuer.transport;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Peer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Carries requests for IDs between gateway replicas. Only a holder that has one may issue a pool with {@code ordering: Global}. */
public interface PeerTransport {
    /** A peer explains within 5 s why it has no IDs, so a request waits a little longer. */
    long REPLY_TIMEOUT_MS = 6_000;

    /** For the only holder that there can be, as in {@code firn dev}. It takes a lease at once, and never forwards. */
    PeerTransport ALONE = new PeerTransport() {
        @Override
        public String ownAddress() {
            return "";
        }

        @Override
        public CompletableFuture<List<DrawResult.Run>> draw(Peer peer, ResourceKey resource, int count) {
            return CompletableFuture.failedFuture(new IllegalStateException("This holder has no peers"));
        }
    };

    /** Where other replicas reach this one, in the form of {@link Peer#ADDRESS}. */
    String ownAddress();

    /**
     * Asks the peer once for exactly {@code count} raw IDs. It must not block. The result may complete on any thread, and fails with
     * a {@link dev.firn.model.protocol.RefusedException} if the peer refuses.
     */
    CompletableFuture<List<DrawResult.Run>> draw(Peer peer, ResourceKey resource, int count);
}
