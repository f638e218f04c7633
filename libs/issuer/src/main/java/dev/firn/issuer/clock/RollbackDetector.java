package dev.firn.issuer.clock;

import dev.firn.issuer.queue.DurationHistogram;
import dev.firn.model.Clock;
import java.util.concurrent.TimeUnit;

/** Measures steps back of the node's clock. Slewing moves both clocks alike, so only a step changes their distance. */
public final class RollbackDetector {
    /** The two clocks are read in whole milliseconds. */
    private static final long NOISE_MS = 2;

    private final Clock clock;
    private final DurationHistogram steps = new DurationHistogram(0.01, 0.1, 1, 10, 100);
    private long offsetMs = Long.MIN_VALUE;

    public RollbackDetector(Clock clock) {
        this.clock = clock;
    }

    public void sample() {
        long beforeMs = clock.monotonicMs();
        long nextOffsetMs = clock.wallMs() - beforeMs;
        if (clock.monotonicMs() - beforeMs > 1) {
            return; // A pause between the readings would look like a step.
        }
        if (nextOffsetMs + NOISE_MS < offsetMs) {
            steps.observe(TimeUnit.MILLISECONDS.toNanos(offsetMs - nextOffsetMs), 1);
        }
        offsetMs = nextOffsetMs;
    }

    public DurationHistogram steps() {
        return steps;
    }
}
