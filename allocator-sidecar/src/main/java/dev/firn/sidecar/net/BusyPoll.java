package dev.firn.sidecar.net;

import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps the event loop awake for a caller that asks in a tight loop, since waking the loop takes longer than answering.
 * Use it on the loop.
 */
public final class BusyPoll implements Runnable {
    /**
     * The gap between replies that counts as a tight loop: over 8,000 requests a second. A round trip that has to wake
     * both sides can take 70 microseconds.
     */
    private static final long MAX_GAP_NS = 125_000;

    private static final int MIN_STREAK = 32;

    private final LongSupplier monotonicNs;
    private final Executor nextTurn;
    private long repliedAtNs;
    private int streak;
    private boolean polling;

    BusyPoll(LongSupplier monotonicNs, Executor nextTurn) {
        this.monotonicNs = monotonicNs;
        this.nextTurn = nextTurn;
        this.repliedAtNs = monotonicNs.getAsLong();
    }

    /** Under a limit of one CPU or less it never polls, since that would spend the container's quota. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task cannot fail.
    public static BusyPoll on(EventLoop eventLoop) {
        ScheduledExecutorService loop = eventLoop.netty();
        // A scheduled task runs after the next look at the sockets. A plain one would run before it.
        return new BusyPoll(
                System::nanoTime,
                Runtime.getRuntime().availableProcessors() > 1
                        ? task -> loop.schedule(task, 0, TimeUnit.NANOSECONDS)
                        : task -> {});
    }

    public void afterReply() {
        long nowNs = monotonicNs.getAsLong();
        streak = nowNs - repliedAtNs < MAX_GAP_NS ? Math.min(streak + 1, MIN_STREAK) : 0;
        repliedAtNs = nowNs;
        if (streak == MIN_STREAK && !polling) {
            polling = true;
            nextTurn.execute(this);
        }
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The caller may be waiting for this very core.
    public void run() {
        polling = monotonicNs.getAsLong() - repliedAtNs < MAX_GAP_NS;
        if (polling) {
            Thread.yield();
            nextTurn.execute(this);
        }
    }
}
