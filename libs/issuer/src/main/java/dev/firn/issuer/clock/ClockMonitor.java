package dev.firn.issuer.clock;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.LogText;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps the latest clock health at hand, so that issuing never waits for it. Only the scheduler's tasks may use it. */
public final class ClockMonitor {
    private static final System.Logger LOG = System.getLogger(ClockMonitor.class.getName());
    private static final long PERIOD_MS = 5_000;

    private final Scheduler scheduler;
    private final ClockHealthSource source;
    private @Nullable ClockHealth latest;

    public ClockMonitor(Scheduler scheduler, ClockHealthSource source) {
        this.scheduler = scheduler;
        this.source = source;
    }

    /** Reads the health now and every 5 s. The result completes with the first reading. */
    public CompletableFuture<Void> start() {
        return source.read().exceptionally(ClockMonitor::unknown).thenAcceptAsync(this::keep, scheduler);
    }

    public ClockHealth health() {
        return latest == null ? ClockHealth.unknown("not read yet") : latest;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed reading counts as unknown health.
    private void keep(ClockHealth health) {
        if (latest == null || latest.state() != health.state()) {
            LOG.log(
                    health.state() == ClockHealth.State.Unsynchronized ? WARNING : INFO,
                    LogText.oneLine("Clock health is " + health.state() + ": " + health.detail()));
        }
        latest = health;
        scheduler.schedule(PERIOD_MS, () -> start());
    }

    private static ClockHealth unknown(Throwable failure) {
        return ClockHealth.unknown(requireNonNullElse(failure.getMessage(), failure.toString()));
    }
}
