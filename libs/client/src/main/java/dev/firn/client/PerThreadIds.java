package dev.firn.client;

import java.util.Arrays;

/**
 * Implements {@link Firn#idsPerThread}. It spreads threads over a fixed number of sequences, so that a million virtual
 * threads hold no more IDs than a few.
 */
final class PerThreadIds extends EncodedIds {
    /** This must be a power of two. Threads that share a sequence stay correct, and only contend. */
    private static final int SEQUENCES = 64;

    private final IdSequence[] sequences = new IdSequence[SEQUENCES];

    PerThreadIds(IdBuffer buffer, IdEncoder encoder) {
        super(encoder);
        Arrays.setAll(sequences, index -> buffer.newSequence());
    }

    @Override
    public long nextLong() {
        return ownSequence().nextLong();
    }

    @Override
    public long[] nextLongs(int count) {
        return ownSequence().nextLongs(count);
    }

    private IdSequence ownSequence() {
        return sequences[(int) Thread.currentThread().getId() & (SEQUENCES - 1)];
    }
}
