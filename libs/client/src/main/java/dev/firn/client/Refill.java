package dev.firn.client;

/**
 * Fetches until the buffer wants no more. That also bounds its retries: callers leave at their deadlines, and demand
 * fades within two seconds. A retry is safe, since the IDs of a lost reply are never sent again.
 */
final class Refill implements Runnable {
    private static final long PAUSE_STEP_MS = 10;
    private static final long MAX_PAUSE_MS = 200;

    private final Buffer buffer;
    private final Source source;
    private final Time time;

    Refill(Buffer buffer, Source source, Time time) {
        this.buffer = buffer;
        this.source = source;
        this.time = time;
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

    static long pauseAfter(long lastPauseMs) {
        return Math.min(MAX_PAUSE_MS, lastPauseMs * 2 + PAUSE_STEP_MS);
    }

    private void fetchWhileWanted() throws InterruptedException {
        // The first retry is at once, since the usual cause is an idle connection that the sidecar closed.
        long pauseMs = 0;
        for (int count = buffer.nextOrder(); count > 0; count = buffer.nextOrder()) {
            if (fetch(count)) {
                pauseMs = 0;
            } else {
                time.sleep(pauseMs);
                pauseMs = pauseAfter(pauseMs);
            }
        }
    }

    private boolean fetch(int count) {
        try {
            buffer.deliver(source.fetch(count));
            return true;
        } catch (FirnUnavailableException setback) {
            buffer.noteSetback(setback);
        } catch (FirnRefusedException refusal) {
            buffer.refuse(refusal);
        }
        return false;
    }
}
