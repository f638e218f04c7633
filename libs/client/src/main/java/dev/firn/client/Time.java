package dev.firn.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Monotonic time. */
interface Time {
    Time SYSTEM = new Time() {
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

    /** The task must not block. */
    void runAt(long atNs, Runnable task);
}
