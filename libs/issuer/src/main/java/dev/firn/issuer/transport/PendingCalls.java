package dev.firn.issuer.transport;

/** Counts calls that are under way, so that a stop can wait for them. Only the scheduler's tasks may use it. */
public final class PendingCalls {
    private int count;
    private Runnable onNone = () -> {};

    public void begin() {
        count++;
    }

    public void end() {
        if (--count == 0) {
            onNone.run();
        }
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** Runs the task once, when no call is left or the limit has passed. Only one task can wait. */
    public void awaitNone(Scheduler scheduler, long limitMs, Runnable task) {
        if (isEmpty()) {
            task.run();
        } else {
            Deadline<Boolean> deadline = new Deadline<>(scheduler, limitMs, false, inTime -> task.run());
            onNone = () -> deadline.accept(true);
        }
    }
}
