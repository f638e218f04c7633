package dev.firn.sidecar.clock;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.sidecar.log.Log;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the latest clock health at hand, so that issuing never waits for it. */
public final class ClockMonitor {
    private static final long PERIOD_MS = 5_000;

    private final Vertx vertx;
    private final ClockHealthSource source;
    private final Log log;
    private @Nullable ClockHealth latest;

    public ClockMonitor(Vertx vertx, ClockHealthSource source, Log log) {
        this.vertx = vertx;
        this.source = source;
        this.log = log;
    }

    /** Completes with the first reading. */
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
            Consumer<String> level = health.state() == ClockHealth.State.Unsynchronized ? log::warn : log::info;
            level.accept("Clock health is " + health.state() + ": " + health.detail());
        }
        latest = health;
    }
}
