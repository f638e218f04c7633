package dev.firn.issuer.transport;

import java.util.concurrent.Executor;

/**
 * Runs the issuer's tasks one at a time, so that its queues need no locks. The sidecar backs it with its event loop,
 * and the simulation with simulated time.
 */
public interface Scheduler extends Executor {
    /** A task that is waiting for its time. */
    @FunctionalInterface
    interface Timer {
        /** Keeps the task from running, unless it has run already. */
        void cancel();
    }

    /** Runs the task soon, but never before this method returns. Any thread may call it. */
    @Override
    void execute(Runnable task);

    /** Runs the task once, after the delay. Only the scheduler's own tasks may call it. */
    Timer schedule(long delayMs, Runnable task);
}
