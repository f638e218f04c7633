package dev.firn.client;

import java.util.List;

/**
 * The IDs of one reply from the sidecar: at least one run, in the order of issue. Unless the IDs are scrambled, each is
 * above the one before.
 */
record Batch(List<Run> runs, Expiry expiry) {
    /** The most IDs that the sidecar gives for one request. */
    static final int MAX_IDS = 100_000;
}
