package dev.firn.operator.testing;

import dev.firn.model.Clock;
import java.time.Duration;

/** A clock that moves only when a test moves it. */
public final class ManualClock implements Clock {
    private long wallMs;
    private long monotonicNs;

    public void advance(Duration time) {
        wallMs += time.toMillis();
        monotonicNs += time.toNanos();
    }

    public void stepWallClock(Duration step) {
        wallMs += step.toMillis();
    }

    @Override
    public long wallMs() {
        return wallMs;
    }

    @Override
    public long monotonicNs() {
        return monotonicNs;
    }
}
