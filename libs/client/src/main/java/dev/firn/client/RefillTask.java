package dev.firn.client;

import java.util.concurrent.locks.Lock;

/**
 * Fetches batches in the background until the {@link IdBuffer} wants no more. That also limits its retries, since
 * callers leave at their deadlines and demand decays within two seconds. A retry is safe, because the sidecar never
 * sends the IDs of a lost reply again.
 */
final class RefillTask implements Runnable {
    private static final long PAUSE_STEP_MS = 10;
    private static final long MAX_PAUSE_MS = 200;

    private final IdBuffer buffer;
    private final BatchFetcher fetcher;
    private final MonotonicClock clock;
    private final Lock fetchLock;

    /** {@code fetchLock} is held from each request until its IDs are in the buffer. */
    RefillTask(IdBuffer buffer, BatchFetcher fetcher, MonotonicClock clock, Lock fetchLock) {
        this.fetchLock = fetchLock;
        this.buffer = buffer;
        this.fetcher = fetcher;
        this.clock = clock;
    }

    @Override
    public void run() {
        boolean finished = false;
        try {
            fetchWhileWanted();
            finished = true;
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } finally {
            if (!finished) {
                buffer.abandonRefill();
            }
        }
    }

    static long nextPauseMs(long lastPauseMs) {
        return Math.min(MAX_PAUSE_MS, lastPauseMs * 2 + PAUSE_STEP_MS);
    }

    private void fetchWhileWanted() throws InterruptedException {
        // The first retry has no pause, since the usual cause is an idle connection that the sidecar closed.
        long pauseMs = 0;
        for (int count = buffer.nextFetchCount(); count > 0; count = buffer.nextFetchCount()) {
            if (fetch(count)) {
                pauseMs = 0;
            } else {
                clock.sleep(pauseMs);
                pauseMs = nextPauseMs(pauseMs);
            }
        }
    }

    private boolean fetch(int count) throws InterruptedException {
        fetchLock.lockInterruptibly();
        try {
            buffer.deliver(fetcher.fetch(count));
            return true;
        } catch (FirnUnavailableException failure) {
            buffer.recordFailure(failure);
        } catch (FirnRefusedException refusal) {
            buffer.refuse(refusal);
        } finally {
            fetchLock.unlock();
        }
        return false;
    }
}
