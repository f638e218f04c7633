package dev.firn.sidecar.http;

import dev.firn.core.protocol.Refusal;
import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.dispense.Caller;
import io.vertx.core.http.HttpServerResponse;

/** A request for IDs that awaits its reply. */
record HttpCaller(HttpServerResponse response, BatchFormat format, BatchWriter writer) implements Caller {
    @Override
    public void receive(Batch batch) {
        writer.write(response, new BatchText(batch, format));
    }

    @Override
    public void refuse(Refusal refusal) {
        Replies.problem(response, refusal);
    }

    @Override
    public boolean isGone() {
        return response.closed();
    }
}
