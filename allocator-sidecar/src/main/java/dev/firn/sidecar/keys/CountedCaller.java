package dev.firn.sidecar.keys;

import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.model.protocol.Refusal;

/** A request that counts against its key until it leaves the resource's queue: answered, refused, or found to be gone. */
final class CountedCaller implements Caller {
    private final KeyUsage key;
    private final int count;
    private final Caller caller;
    private boolean ended;

    CountedCaller(KeyUsage key, int count, Caller caller) {
        this.key = key;
        this.count = count;
        this.caller = caller;
    }

    @Override
    public void receive(Batch batch) {
        end(batch.size());
        caller.receive(batch);
    }

    @Override
    public void refuse(Refusal refusal) {
        end(0);
        caller.refuse(key.counted(refusal));
    }

    @Override
    public boolean isGone() {
        boolean gone = caller.isGone();
        if (gone) {
            end(0);
        }
        return gone;
    }

    private void end(int issued) {
        if (!ended) {
            ended = true;
            key.endRequest(count, issued);
        }
    }
}
