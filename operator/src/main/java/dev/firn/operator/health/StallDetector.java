package dev.firn.operator.health;

import dev.firn.model.Clock;
import java.time.Duration;

/** Reports a loop as stalled when its count of finished work has not moved for a set time. Thread-safe. */
final class StallDetector {
    private final Clock clock;
    private final long limitMs;
    private long lastCount;
    private long movedAtMonotonicMs;

    StallDetector(Clock clock, Duration limit) {
        this.clock = clock;
        this.limitMs = limit.toMillis();
        this.movedAtMonotonicMs = clock.monotonicMs();
    }

    /** Takes the loop's current count. Time in which the loop has no work does not count against it. */
    synchronized boolean isStalled(long count, boolean hasWork) {
        if (count != lastCount || !hasWork) {
            lastCount = count;
            movedAtMonotonicMs = clock.monotonicMs();
        }
        return clock.monotonicMs() - movedAtMonotonicMs > limitMs;
    }
}
