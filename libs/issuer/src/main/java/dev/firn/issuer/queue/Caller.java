package dev.firn.issuer.queue;

import dev.firn.model.protocol.Refusal;
import java.util.OptionalLong;

/** Whoever asked for IDs, by any protocol. It gets one batch or one refusal, unless it is gone by then. */
public interface Caller {
    void receive(Batch batch);

    void refuse(Refusal refusal);

    /** Whether the caller has hung up, after which no IDs are spent on it. */
    boolean isGone();

    /** The shard that its IDs must be in. Unless it gives one, a resource with shards refuses it. */
    default OptionalLong shard() {
        return OptionalLong.empty();
    }
}
