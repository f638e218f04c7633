package dev.firn.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Time that moves when told to, or when someone sleeps. */
final class FakeMonotonicClock implements MonotonicClock {
    private record Timer(long atNs, Runnable task) {}

    private final List<Timer> timers = new ArrayList<>();

    /** Close to overflow, which {@link System#nanoTime} may be. */
    private long nowNs = Long.MAX_VALUE - 1_000_000_000;

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public void sleep(long forMs) {
        pass(Duration.ofMillis(forMs));
    }

    @Override
    public void runAt(long atNs, Runnable task) {
        timers.add(new Timer(atNs, task));
    }

    void pass(Duration span) {
        pause(span);
        List<Timer> due =
                timers.stream().filter(timer -> nowNs - timer.atNs >= 0).toList();
        timers.removeAll(due);
        due.forEach(timer -> timer.task.run());
    }

    /** As when the process is stopped: no timer has run yet. */
    void pause(Duration span) {
        nowNs += span.toNanos();
    }
}
