package dev.firn.sidecar.dispense;

import dev.firn.model.Clock;
import io.vertx.core.Vertx;

/** Runs a task that is harmless to run early or twice. It keeps one timer, for the earliest time asked of it. */
final class WakeUpTimer {
    private static final long NO_TIMER = -1;

    private final Vertx vertx;
    private final Clock clock;
    private final Runnable task;
    private long timer = NO_TIMER;
    private long dueAtMonotonicMs;

    WakeUpTimer(Vertx vertx, Clock clock, Runnable task) {
        this.vertx = vertx;
        this.clock = clock;
        this.task = task;
    }

    void ringNextTurn() {
        vertx.runOnContext(nothing -> task.run());
    }

    void ringWithin(long delayMs) {
        long atMonotonicMs = clock.monotonicMs() + delayMs;
        if (timer != NO_TIMER) {
            if (dueAtMonotonicMs <= atMonotonicMs) {
                return;
            }
            vertx.cancelTimer(timer);
        }
        dueAtMonotonicMs = atMonotonicMs;
        timer = vertx.setTimer(Math.max(1, delayMs), fired -> {
            timer = NO_TIMER;
            task.run();
        });
    }
}
