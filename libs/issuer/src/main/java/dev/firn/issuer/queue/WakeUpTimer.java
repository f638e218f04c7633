package dev.firn.issuer.queue;

import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import org.jspecify.annotations.Nullable;

/** Runs a task that is harmless to run early or twice. It keeps one timer, for the earliest time that was asked for. */
final class WakeUpTimer {
    private final Scheduler scheduler;
    private final Clock clock;
    private final Runnable task;
    private Scheduler.@Nullable Timer timer;
    private long dueAtMonotonicMs;

    WakeUpTimer(Scheduler scheduler, Clock clock, Runnable task) {
        this.scheduler = scheduler;
        this.clock = clock;
        this.task = task;
    }

    void wakeSoon() {
        scheduler.execute(task);
    }

    void wakeWithin(long delayMs) {
        long atMonotonicMs = clock.monotonicMs() + delayMs;
        if (timer != null) {
            if (dueAtMonotonicMs <= atMonotonicMs) {
                return;
            }
            timer.cancel();
        }
        dueAtMonotonicMs = atMonotonicMs;
        timer = scheduler.schedule(Math.max(1, delayMs), () -> {
            timer = null;
            task.run();
        });
    }
}
