package dev.firn.cli.dev;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.model.Clock;
import java.time.Duration;

/**
 * The granter's clock in {@code firn dev}, which has no API server to check the time against. It never goes back. It
 * follows a forward jump of the machine's clock up to 30 days, which covers a sleeping laptop.
 */
final class ForwardOnlyClock implements ControlPlaneClock {
    private static final long MAX_SLEEP_MS = Duration.ofDays(30).toMillis();

    private final Clock clock;
    private long offsetMs;

    ForwardOnlyClock(Clock clock) {
        this.clock = clock;
        this.offsetMs = clock.wallMs() - clock.monotonicMs();
    }

    synchronized void advanceTo(long notBeforeMs) {
        offsetMs = Math.max(offsetMs, notBeforeMs - clock.monotonicMs());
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
