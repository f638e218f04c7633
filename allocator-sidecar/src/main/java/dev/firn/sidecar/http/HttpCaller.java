package dev.firn.sidecar.http;

import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.dispense.Caller;
import dev.firn.sidecar.dispense.RequestQueue;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;

/**
 * A request for IDs that awaits its reply.
 *
 * @param onBatch may still refuse, by throwing {@link RefusedException}
 */
record HttpCaller(HttpServerRequest request, Consumer<Batch> onBatch, Consumer<Refusal> onRefusal) implements Caller {
    /** Hands the name's dispenser on, at once if the name is known. */
    void with(Future<RequestQueue> lookup, Consumer<RequestQueue> use) {
        lookup.onSuccess(queue -> orRefuse(() -> use.accept(queue)))
                .onFailure(failure -> refuse(((RefusedException) failure).refusal()));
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
