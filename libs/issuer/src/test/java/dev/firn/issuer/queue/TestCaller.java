package dev.firn.issuer.queue;

import dev.firn.model.protocol.Refusal;

/** Keeps its outcome: its runs, the reason for its refusal, or null while it waits. */
final class TestCaller implements Caller {
    Object outcome;
    boolean gone;

    @Override
    public void receive(Batch batch) {
        outcome = batch.runs();
    }

    @Override
    public void refuse(Refusal refusal) {
        outcome = refusal.reason();
    }

    @Override
    public boolean isGone() {
        return gone;
    }
}
