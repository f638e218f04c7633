package dev.firn.client;

import java.util.Arrays;
import java.util.List;

/**
 * Draws the IDs of one name. Every method waits and fails as {@link #nextLong} does. An {@code Ids} that is written as
 * a lambda behaves as a resource with no encoding.
 */
@FunctionalInterface
public interface Ids {
    /** The most IDs in one batch. */
    int MAX_BATCH = 100_000;

    /**
     * Returns a positive ID that its resource never yields again. The format and prefix of {@code spec.encoding} are
     * not applied.
     *
     * @throws FirnRefusedException if waiting would not help, as when a scrambled resource is drawn from without
     *     {@link Firn#rawIds}
     * @throws FirnUnavailableException if no ID came within the timeout, or the thread was interrupted while it waited
     */
    long nextLong();

    /**
     * Returns a new ID in its public form, as HTTP serves it: with the format, prefix and scrambling of
     * {@code spec.encoding}.
     */
    default String nextString() {
        return IdEncoder.PLAIN.nextString(this);
    }

    /**
     * Returns a new ID as an {@code int}, for a pool whose {@code max} fits one.
     *
     * @throws FirnRefusedException with the reason {@code TooWideForInt} if the ID does not fit, or the resource is
     *     known to go higher
     */
    default int nextInt() {
        return IdEncoder.PLAIN.nextInt(this);
    }

    /**
     * Returns {@code count} rising IDs, up to {@link #MAX_BATCH}. The timeout applies to each ID. If one draw fails,
     * the IDs before it are skipped.
     */
    default long[] nextLongs(int count) {
        long[] ids = new long[Batch.requireSize(count)];
        Arrays.setAll(ids, index -> nextLong());
        return ids;
    }

    /** Works as {@link #nextLongs}, but returns the public forms, as {@link #nextString} does. */
    default List<String> nextStrings(int count) {
        String[] ids = new String[Batch.requireSize(count)];
        Arrays.setAll(ids, index -> nextString());
        return List.of(ids);
    }

    /**
     * Returns these IDs for one shard of a generator with {@code layout.shardBits}: each raw ID equals this number modulo
     * 2^shardBits. The result is cheap to make for each ID, since all shards draw from one buffer. Its draws throw {@link
     * FirnRefusedException} if the resource has no shards.
     *
     * @param shard any number from 0 up, such as a user's ID
     * @throws IllegalArgumentException if the number is negative
     */
    default Ids forShard(long shard) {
        return IdEncoder.PLAIN.forShard(shard);
    }
}
