package dev.firn.issuer.testing;

import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.testing.FakeClock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** Runs tasks on the test's thread, when the test lets time pass. */
public final class FakeScheduler implements Scheduler {
    private record Task(long dueAtMs, long number, Runnable body) {}

    public final FakeClock clock = new FakeClock();
    private final Queue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::dueAtMs).thenComparingLong(Task::number));
    private long scheduled;

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public Timer schedule(long delayMs, Runnable body) {
        Task task = new Task(clock.monotonicMs() + delayMs, scheduled++, body);
        tasks.add(task);
        return () -> tasks.remove(task);
    }

    /** Runs each task that falls due within this time, at its time. */
    public void pass(long durationMs) {
        long untilMs = clock.monotonicMs() + durationMs;
        while (!tasks.isEmpty() && tasks.element().dueAtMs <= untilMs) {
            Task task = tasks.remove();
            clock.advance(task.dueAtMs - clock.monotonicMs());
            task.body.run();
        }
        clock.advance(untilMs - clock.monotonicMs());
    }
}
