package dev.firn.sidecar.clock;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.allocator.ClockHealth;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;

/** Keeps the latest clock health at hand, so that issuing never waits for it. */
public final class ClockMonitor {
    private static final System.Logger LOG = System.getLogger(ClockMonitor.class.getName());
    private static final long PERIOD_MS = 5_000;

    private final Vertx vertx;
    private final ClockHealthSource source;

    private @Nullable ClockHealth latest;

    public ClockMonitor(Vertx vertx, ClockHealthSource source) {
        this.vertx = vertx;
        this.source = source;
    }

    /** Reads the health now and every 5 s. The result completes with the first reading. */
    public Future<ClockHealth> start() {
        vertx.setPeriodic(PERIOD_MS, timer -> refresh());
        return refresh();
    }

    public ClockHealth health() {
        return latest == null ? ClockHealth.unknown("not read yet") : latest;
    }

    private Future<ClockHealth> refresh() {
        return source.read()
                .otherwise(failure -> ClockHealth.unknown(requireNonNullElse(failure.getMessage(), failure.toString())))
                .andThen((health, never) -> keep(health));
    }

    private void keep(ClockHealth health) {
        if (latest == null || latest.state() != health.state()) {
            LOG.log(
                    health.state() == ClockHealth.State.Unsynchronized ? WARNING : INFO,
                    "Clock health is " + health.state() + ": " + health.detail());
        }
        latest = health;
    }
}
