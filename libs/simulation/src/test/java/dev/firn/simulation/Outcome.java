package dev.firn.simulation;

import java.util.Map;
import java.util.Optional;

/**
 * What one run came to.
 *
 * @param fingerprint of every ID and when it was drawn
 */
record Outcome(Optional<Throwable> breach, long ids, long recoveries, Map<Fault, Long> faults, long fingerprint) {}
