package dev.firn.operator.reconcile;

import dev.firn.model.Clock;

/** Notices a step of the wall clock by comparing it with the monotonic clock. Not thread-safe. */
final class ClockStepDetector {
    private static final long MIN_STEP_MS = 1_000;

    private final Clock clock;
    private long offsetMs;

    ClockStepDetector(Clock clock) {
        this.clock = clock;
        this.offsetMs = clock.wallMs() - clock.monotonicMs();
    }

    /** Returns whether the wall clock has moved by a second or more, either way, since this last returned true. */
    boolean hasStepped() {
        long currentMs = clock.wallMs() - clock.monotonicMs();
        if (Math.abs(currentMs - offsetMs) < MIN_STEP_MS) {
            return false;
        }
        offsetMs = currentMs;
        return true;
    }
}
