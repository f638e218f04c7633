package dev.firn.client;

import java.time.Instant;
import java.util.OptionalInt;

/**
 * The fields of a generator's ID.
 *
 * @param time the start of the tick in which the ID was issued
 * @param shard the ID modulo 2^shardBits, or empty if the layout has no shards
 */
public record IdParts(Instant time, int workerId, int sequence, OptionalInt shard) {
    /** Creates the parts of an ID that has no shard. */
    public IdParts(Instant time, int workerId, int sequence) {
        this(time, workerId, sequence, OptionalInt.empty());
    }
}
