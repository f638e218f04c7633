package dev.firn.simulation;

import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Simulated time. A task that sleeps keeps a thread of its own, but only the thread that holds the baton runs, so the
 * order of all that happens depends on the seed alone. The baton moves only when another task is due.
 */
final class SimulatedScheduler {
    /** Unwinds a task whose process is gone. It is an error so that production code does not catch it. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;

        Killed() {
            super(null, null, false, false);
        }
    }

    private sealed interface Work {}

    private record Action(Runnable body) implements Work {}

    private record Task(Runnable body) implements Work {}

    private record Wake(Semaphore baton) implements Work {}

    private record Event(long atMs, long order, Work work) {}

    private static final Executor THREADS = Executors.newCachedThreadPool(body -> {
        Thread thread = new Thread(body, "simulated task");
        thread.setDaemon(true);
        return thread;
    });

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atMs).thenComparingLong(Event::order));
    private final Semaphore finished = new Semaphore(0);

    private long nowMs;
    private long scheduled;
    private boolean stopping;
    private Optional<Throwable> failure = Optional.empty();

    /** Since the run began. */
    long nowMs() {
        return nowMs;
    }

    /** The action must not sleep. */
    void after(long delayMs, Runnable action) {
        schedule(delayMs, new Action(action));
    }

    void spawn(long delayMs, Runnable task) {
        schedule(delayMs, new Task(task));
    }

    void sleep(long durationMs) {
        Wake mine = new Wake(new Semaphore(0));
        schedule(durationMs, mine);
        drive(Optional.of(mine));
        if (stopping) {
            throw new Killed();
        }
    }

    /** Runs until this task ends or anything throws, and returns what was thrown. */
    Optional<Throwable> run(Runnable script) {
        spawn(0, () -> {
            script.run();
            stopping = true;
        });
        THREADS.execute(() -> drive(Optional.empty()));
        finished.acquireUninterruptibly();
        return failure;
    }

    void fail(Throwable cause) {
        failure = failure.or(() -> Optional.of(cause));
        stopping = true;
    }

    private void schedule(long delayMs, Work work) {
        events.add(new Event(nowMs + Math.max(0, delayMs), scheduled++, work));
    }

    /** Returns when the sleeper is due or, on a thread with no task, once the baton has been passed on. */
    private void drive(Optional<Wake> sleeper) {
        while (!events.isEmpty()) {
            Event event = events.remove();
            if (!stopping) {
                nowMs = event.atMs;
            }
            if (event.work instanceof Wake wake) {
                wake.baton.release();
            } else if (stopping) {
                continue;
            } else if (event.work instanceof Task task && sleeper.isPresent()) {
                THREADS.execute(() -> {
                    guard(task.body);
                    drive(Optional.empty());
                });
            } else {
                guard(event.work instanceof Task task ? task.body : ((Action) event.work).body);
                continue;
            }
            sleeper.ifPresent(mine -> mine.baton.acquireUninterruptibly());
            return;
        }
        finished.release();
    }

    private void guard(Runnable body) {
        try {
            body.run();
        } catch (Killed expected) {
            // Its process crashed, or the run is over.
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        }
    }
}
