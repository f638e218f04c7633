package dev.firn.cli.dev;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.model.Clock;
import java.time.Duration;

/**
 * The operator's time where there is no API server to check it against. It never goes back, and it follows the
 * machine's clock forward as far as a sleeping laptop can explain.
 */
final class SteadyClock implements ControlPlaneClock {
    private static final long MAX_SLEEP_MS = Duration.ofDays(30).toMillis();

    private final Clock clock;
    private long offsetMs;

    SteadyClock(Clock clock, long notBeforeMs) {
        this.clock = clock;
        this.offsetMs = Math.max(clock.wallMs(), notBeforeMs) - clock.monotonicMs();
    }

    @Override
    public synchronized long nowMs() {
        long wallMs = clock.wallMs();
        long monotonicMs = clock.monotonicMs();
        long aheadMs = wallMs - (monotonicMs + offsetMs);
        if (aheadMs > 0 && aheadMs <= MAX_SLEEP_MS) {
            offsetMs += aheadMs;
        }
        return monotonicMs + offsetMs;
    }
}
