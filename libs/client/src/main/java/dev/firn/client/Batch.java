package dev.firn.client;

import java.util.List;

/**
 * The IDs of one fetch: at least one run, in the order of issue. Unless the IDs are scrambled, each is
 * above the one before.
 */
record Batch(List<Run> runs, Expiry expiry) {
    /** The most IDs that a holder gives for one request. */
    static final int MAX_IDS = 100_000;

    /** Checks the size of a batch that a caller asks for. */
    static int requireSize(int count) {
        if (count < 0 || count > Ids.MAX_BATCH) {
            throw new IllegalArgumentException("count is %d. Give 0 to %d.".formatted(count, Ids.MAX_BATCH));
        }
        return count;
    }
}
