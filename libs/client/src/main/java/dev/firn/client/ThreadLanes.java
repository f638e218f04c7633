package dev.firn.client;

import java.util.Arrays;

/** Spreads threads over a fixed number of lanes, so that a million virtual threads hold no more IDs than a few. */
final class ThreadLanes extends EncodedIds {
    /** A power of two. Threads that share a lane stay correct, and only contend. */
    private static final int LANES = 64;

    private final Lane[] lanes = new Lane[LANES];

    ThreadLanes(Buffer buffer, Encoder encoder) {
        super(encoder);
        Arrays.setAll(lanes, index -> buffer.newLane());
    }

    @Override
    public long nextLong() {
        return lanes[(int) Thread.currentThread().getId() & (LANES - 1)].nextLong();
    }
}
