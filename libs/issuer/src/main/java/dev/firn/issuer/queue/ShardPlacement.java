package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Shards;
import dev.firn.model.settings.Layout;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Checks the shards that one resource's callers give, and puts their IDs there. An allocator draws every ID in shard 0,
 * and all shards share its sequence, so the shard needs no state.
 *
 * @param layout the generator's, or empty for a pool
 */
record ShardPlacement(ResourceKey resource, Optional<Layout> layout) {
    Optional<Refusal> refusal(OptionalLong shard) {
        return Shards.mismatch(resource, layout.isPresent() && layout.get().hasShards(), shard.isPresent());
    }

    DrawResult.Run place(DrawResult.Run run, OptionalLong shard) {
        return shard.isEmpty()
                ? run
                : new DrawResult.Run(
                        layout.orElseThrow().inShard(run.first(), shard.getAsLong()), run.count(), run.stride());
    }
}
