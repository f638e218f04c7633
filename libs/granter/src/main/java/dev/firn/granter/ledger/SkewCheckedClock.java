package dev.firn.granter.ledger;

import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import org.jspecify.annotations.Nullable;

/**
 * A replica's clock, which gives the time only while it agrees with the API server's. That bounds how far apart two
 * replicas' clocks can be, which recovery relies on.
 */
public final class SkewCheckedClock implements ControlPlaneClock {
    public static final long MAX_SKEW_MS = 5_000;

    /** An HTTP {@code Date} is rounded down to the second. */
    private static final long DATE_RESOLUTION_MS = 1_000;

    /** The API server's time lies between these two, each added to the monotonic clock. */
    private record Offsets(long lowMs, long highMs) {}

    private final Clock clock;
    private @Nullable Offsets server;

    public SkewCheckedClock(Clock clock) {
        this.clock = clock;
    }

    /**
     * Takes the {@code Date} of a response that has just arrived. Call it for every response: a machine that was
     * suspended has no other way to learn that both its clocks are behind.
     */
    public synchronized void observe(long sentAtMonotonicMs, long dateMs) {
        Offsets seen = new Offsets(dateMs - clock.monotonicMs(), dateMs + DATE_RESOLUTION_MS - sentAtMonotonicMs);
        // A slow response says little, so earlier knowledge stands unless it is contradicted.
        server = server == null || seen.lowMs > server.highMs || seen.highMs < server.lowMs
                ? seen
                : new Offsets(Math.max(seen.lowMs, server.lowMs), Math.min(seen.highMs, server.highMs));
    }

    @Override
    public synchronized long nowMs() {
        if (server == null) {
            throw new RefusedException(
                    Reason.StoreUnavailable.because("The operator has not heard from the API server yet. Retry."));
        }
        long wallMs = clock.wallMs();
        long offsetMs = wallMs - clock.monotonicMs();
        long skewMs = Math.max(offsetMs - server.lowMs, server.highMs - offsetMs);
        if (skewMs > MAX_SKEW_MS) {
            throw new RefusedException(Reason.OperatorClockSkewed.because(
                    "An operator replica's clock is up to %d ms from the API server's; the limit is %d ms. Fix time synchronization on its node."
                            .formatted(skewMs, MAX_SKEW_MS)));
        }
        return wallMs;
    }
}
