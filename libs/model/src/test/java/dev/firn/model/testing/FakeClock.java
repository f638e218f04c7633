package dev.firn.model.testing;

import dev.firn.model.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** One machine's clocks. Time passes for all machines at once, and only when a test says so. */
public final class FakeClock implements Clock {
    public static final long START_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

    private final AtomicLong elapsedMs;
    private long wallOffsetMs = START_MS;
    private long monotonicOffsetMs;

    public FakeClock() {
        this(new AtomicLong());
    }

    private FakeClock(AtomicLong elapsedMs) {
        this.elapsedMs = elapsedMs;
    }

    /** Another machine, whose wall clock is right. */
    public FakeClock anotherMachine() {
        return new FakeClock(elapsedMs);
    }

    public void advance(long durationMs) {
        elapsedMs.addAndGet(durationMs);
    }

    /** Steps this machine's wall clock. */
    public void step(long byMs) {
        wallOffsetMs += byMs;
    }

    /** Takes time that has passed off the monotonic clock, as if this machine had slept through it. */
    public void sleptFor(long durationMs) {
        monotonicOffsetMs -= durationMs;
    }

    @Override
    public long wallMs() {
        return elapsedMs.get() + wallOffsetMs;
    }

    @Override
    public long monotonicNs() {
        return (elapsedMs.get() + monotonicOffsetMs) * 1_000_000;
    }
}
