package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNull;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.net.HeapBudget;
import io.vertx.core.http.HttpServerRequest;

/**
 * Answers the requests that other gateway replicas forward for a pool with {@code ordering: Global}. They show no key, but a
 * credential from the operator. An unknown pool and a wrong credential get the same refusal, so neither reveals a name.
 */
public record PeerApi(AllocatorRegistry registry, BatchWriter writer, HeapBudget heap) {
    /** The path goes on with the pool's namespace, a slash and its name. */
    static final String PATH = "/v1/peer/";

    /** {@code onProven} runs once the caller is known to be a replica. */
    void handle(HttpServerRequest request, String credential, Runnable onProven) {
        ResourceKey pool = poolOf(requireNonNull(request.path()));
        int count = Requests.count(request).orElse(1);
        HttpCaller caller = new HttpCaller(
                request,
                batch -> {
                    onProven.run();
                    writer.write(request, heap, BatchText.of(batch, BatchFormat.JSON_RUNS));
                },
                refusal -> Replies.problem(request.response(), refusal));
        RequestQueue queue = registry.known(pool);
        if (queue == null) {
            caller.refuse(AllocatorStatus.awaitingOrderingLease(pool));
        } else {
            queue.submitForPeer(credential, count, caller);
        }
    }

    private static ResourceKey poolOf(String path) {
        try {
            return ResourceKey.parse(path.substring(PATH.length()));
        } catch (IllegalArgumentException malformed) {
            throw new RefusedException(
                    Reason.BadRequest.because("This path is for the gateway's own replicas. Use /v1/ids/{name}."));
        }
    }
}
