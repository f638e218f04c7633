package dev.firn.sidecar.http;

import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.access.Access;
import io.vertx.core.http.HttpServerRequest;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A request for IDs that awaits its reply.
 *
 * @param onBatch may still refuse, by throwing {@link RefusedException}
 */
record HttpCaller(HttpServerRequest request, OptionalLong shard, Consumer<Batch> onBatch, Consumer<Refusal> onRefusal)
        implements Caller {
    HttpCaller(HttpServerRequest request, Consumer<Batch> onBatch, Consumer<Refusal> onRefusal) {
        this(request, OptionalLong.empty(), onBatch, onRefusal);
    }

    /** Passes the name's queue on, at once if the name is known. {@code use} may refuse, as {@code onBatch} may. */
    void withQueue(Access access, String name, Consumer<RequestQueue> use) {
        access.find(name, queue -> orRefuse(() -> use.accept(queue)), onRefusal);
    }

    @Override
    public void receive(Batch batch) {
        orRefuse(() -> onBatch.accept(batch));
    }

    @Override
    public void refuse(Refusal refusal) {
        onRefusal.accept(refusal);
    }

    @Override
    public boolean isGone() {
        return request.response().closed();
    }

    private void orRefuse(Runnable work) {
        try {
            work.run();
        } catch (RefusedException refused) {
            refuse(refused.refusal());
        }
    }
}
