package dev.firn.sidecar.http;

import dev.firn.core.protocol.Refusal;
import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.dispense.Caller;
import io.vertx.core.http.HttpServerRequest;

/** A request for IDs that awaits its reply. */
record HttpCaller(HttpServerRequest request, BatchFormat format, BatchWriter writer) implements Caller {
    @Override
    public void receive(Batch batch) {
        writer.write(request, new BatchText(batch.runs(), format));
    }

    @Override
    public void refuse(Refusal refusal) {
        Replies.problem(request.response(), refusal);
    }

    @Override
    public boolean isGone() {
        return request.response().closed();
    }
}
