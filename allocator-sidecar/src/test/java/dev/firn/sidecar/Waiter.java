package dev.firn.sidecar;

import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.dispense.Caller;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A caller whose outcome a test can wait for: its runs, or the reason for its refusal. */
final class Waiter implements Caller {
    final CompletableFuture<Object> outcome = new CompletableFuture<>();
    volatile boolean gone;

    @Override
    public void receive(Batch batch) {
        outcome.complete(batch.runs());
    }

    @Override
    public void refuse(Refusal refusal) {
        outcome.complete(refusal.reason());
    }

    @Override
    public boolean isGone() {
        return gone;
    }

    Object await() {
        return outcome.orTimeout(30, TimeUnit.SECONDS).join();
    }
}
