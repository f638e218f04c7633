package dev.firn.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The client's monotonic clock and timer, which tests replace. */
interface MonotonicClock {
    MonotonicClock SYSTEM = new MonotonicClock() {
        @Override
        public long nowNs() {
            return System.nanoTime();
        }

        @Override
        public void sleep(long forMs) throws InterruptedException {
            Thread.sleep(forMs);
        }

        @Override
        public void runAt(long atNs, Runnable task) {
            CompletableFuture.delayedExecutor(atNs - nowNs(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(task);
        }
    };

    long nowNs();

    void sleep(long forMs) throws InterruptedException;

    /** Runs the task at that time. The task must not block. */
    void runAt(long atNs, Runnable task);
}
