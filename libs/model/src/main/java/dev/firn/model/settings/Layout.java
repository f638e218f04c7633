package dev.firn.model.settings;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How a snowflake packs a tick, a workerId and a sequence into a positive long. The tick is always highest.
 *
 * @param shardBits the lowest bits, which hold the caller's shard. The other fields alone make an ID unique
 */
public record Layout(
        long epochMs, long tickMs, int timestampBits, int workerBits, int sequenceBits, int shardBits, Order order) {
    public static final int MAX_SHARD_BITS = 16;

    /** The last instant that RFC 3339 can write. Ending every layout by then keeps time arithmetic from overflowing. */
    private static final long END_OF_TIME_MS =
            Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    public static final Layout DEFAULT =
            new Layout(Instant.parse("2026-01-01T00:00:00Z").toEpochMilli(), 1, 41, 10, 12, Order.WorkerSequence);

    /** The fields below the tick, from high bits to low. */
    public enum Order {
        WorkerSequence,
        SequenceWorker
    }

    public record Parts(Instant time, int workerId, int sequence, OptionalInt shard) {
        public Parts(Instant time, int workerId, int sequence) {
            this(time, workerId, sequence, OptionalInt.empty());
        }
    }

    /** Creates a layout with no shards. */
    public Layout(long epochMs, long tickMs, int timestampBits, int workerBits, int sequenceBits, Order order) {
        this(epochMs, tickMs, timestampBits, workerBits, sequenceBits, 0, order);
    }

    public Layout {
        if (epochMs < 0 || epochMs >= END_OF_TIME_MS) {
            throw new InvalidSpecException("spec.layout.epoch", "is out of range: use a time from 1970 to now");
        }
        InvalidSpecException.requireDuration("spec.layout.tick", tickMs, 1, Durations.SECOND_MS);
        InvalidSpecException.requireWithin("spec.layout.timestampBits", timestampBits, 1, 62);
        InvalidSpecException.requireWithin("spec.layout.workerBits", workerBits, 0, 30);
        InvalidSpecException.requireWithin("spec.layout.shardBits", shardBits, 0, MAX_SHARD_BITS);
        InvalidSpecException.requireWithin("spec.layout.sequenceBits", sequenceBits, 1, 30);
        int bits = timestampBits + workerBits + sequenceBits + shardBits;
        if (bits > 63) {
            throw new InvalidSpecException(
                    "spec.layout",
                    "needs %d bits (timestampBits %d + workerBits %d + sequenceBits %d%s), but a positive ID has 63: lower one of them"
                            .formatted(
                                    bits,
                                    timestampBits,
                                    workerBits,
                                    sequenceBits,
                                    shardBits == 0 ? "" : " + shardBits " + shardBits));
        }
    }

    /** Packs an ID. If the layout has shards, the ID is in shard 0. */
    public long id(long tick, int workerId, int sequence) {
        long low = order == Order.WorkerSequence
                ? ((long) workerId << sequenceBits) | sequence
                : ((long) sequence << workerBits) | workerId;
        return ((tick << (workerBits + sequenceBits)) | low) << shardBits;
    }

    /** Moves an ID of shard 0 to the shard of this number, so that both are equal modulo 2^shardBits. */
    public long inShard(long id, long shard) {
        return id | (shard & maxShard());
    }

    public boolean hasShards() {
        return shardBits > 0;
    }

    /** Splits an ID into its fields, or returns empty if no ID of this layout has that value. */
    public Optional<Parts> decode(long id) {
        long fields = id >> shardBits;
        long tick = fields >> (workerBits + sequenceBits);
        if (id <= 0 || tick >= tickCount()) {
            return Optional.empty();
        }
        boolean workerFirst = order == Order.WorkerSequence;
        int workerId = (int) (workerFirst ? fields >> sequenceBits : fields) & maxWorkerId();
        int sequence = (int) (workerFirst ? fields : fields >> workerBits) & (idsPerTick() - 1);
        OptionalInt shard = hasShards() ? OptionalInt.of((int) id & maxShard()) : OptionalInt.empty();
        return Optional.of(new Parts(Instant.ofEpochMilli(startMs(tick)), workerId, sequence, shard));
    }

    /** The distance between two IDs with consecutive sequences. */
    public long stride() {
        return order == Order.WorkerSequence ? 1L << shardBits : 1L << (workerBits + shardBits);
    }

    public int maxWorkerId() {
        return (1 << workerBits) - 1;
    }

    public int idsPerTick() {
        return 1 << sequenceBits;
    }

    /** The tick that contains this time. */
    public long tickAt(long timeMs) {
        return Math.floorDiv(timeMs - epochMs, tickMs);
    }

    /** The first tick that starts at or after this time. A span of time owns the ticks that start within it. */
    public long firstTickFrom(long timeMs) {
        return tickAt(timeMs + tickMs - 1);
    }

    public long startMs(long tick) {
        return epochMs + tick * tickMs;
    }

    public long maxId() {
        return lastIdOf(tickCount() - 1);
    }

    /** The highest ID of this tick, in any shard. */
    public long lastIdOf(long tick) {
        return inShard(id(tick, maxWorkerId(), idsPerTick() - 1), maxShard());
    }

    /** From when on every ID is greater than this one; 0 if it is no ID of this layout. */
    public long firstMsAbove(long id) {
        return decode(id).map(parts -> parts.time().toEpochMilli() + tickMs).orElse(0L);
    }

    /** The highest ID of the ticks that start before this time. */
    public long lastIdBefore(long timeMs) {
        return lastIdOf(Math.max(0, Math.min(tickCount(), firstTickFrom(timeMs)) - 1));
    }

    /** The time at which the layout has no tick left. */
    public long endMs() {
        return startMs(tickCount());
    }

    private int maxShard() {
        return (1 << shardBits) - 1;
    }

    private long tickCount() {
        return Math.min(1L << timestampBits, tickAt(END_OF_TIME_MS));
    }
}
