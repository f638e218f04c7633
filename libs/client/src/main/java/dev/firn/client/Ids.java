package dev.firn.client;

import java.util.Arrays;
import java.util.List;

/**
 * The IDs of one name. Each method waits and fails as {@link #nextLong} does. One that is written as a lambda stands for
 * a resource with no encoding.
 */
@FunctionalInterface
public interface Ids {
    /** The most IDs in one batch. */
    int MAX_BATCH = 100_000;

    /**
     * A positive ID that its resource never yields again. It is a number: the format and prefix of {@code spec.encoding} are not applied.
     *
     * @throws FirnRefusedException if waiting would not help, as when a scrambled resource is drawn from without {@link Firn#rawIds}
     * @throws FirnUnavailableException if none came within the timeout, or the thread was interrupted while it waited
     */
    long nextLong();

    /** A new ID in its public form, as HTTP serves it: with the format, prefix and scrambling of {@code spec.encoding}. */
    default String nextString() {
        return Encoder.PLAIN.nextString(this);
    }

    /**
     * As {@link #nextLong}, for a pool whose {@code max} fits an {@code int}.
     *
     * @throws FirnRefusedException with the reason {@code TooWideForInt} if the ID does not fit, or the resource is known to go higher
     */
    default int nextInt() {
        return Encoder.PLAIN.nextInt(this);
    }

    /** From 0 to {@link #MAX_BATCH} rising IDs. The timeout holds for each. If one fails, those before it are skipped. */
    default long[] nextLongs(int count) {
        long[] ids = new long[batchSize(count)];
        Arrays.setAll(ids, index -> nextLong());
        return ids;
    }

    /** As {@link #nextLongs}, in the form of {@link #nextString}. */
    default List<String> nextStrings(int count) {
        String[] ids = new String[batchSize(count)];
        Arrays.setAll(ids, index -> nextString());
        return List.of(ids);
    }

    private static int batchSize(int count) {
        if (count < 0 || count > MAX_BATCH) {
            throw new IllegalArgumentException("count is %d. Give 0 to %d.".formatted(count, MAX_BATCH));
        }
        return count;
    }
}
