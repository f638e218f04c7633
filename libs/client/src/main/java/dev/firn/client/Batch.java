package dev.firn.client;

import java.util.List;

/** The IDs of one reply: at least one run, in the order of issue. Unless they are scrambled, each is above the one before. */
record Batch(List<Run> runs, Freshness freshness) {
    /** The most that the sidecar gives for one request. */
    static final int MAX_IDS = 100_000;
}
