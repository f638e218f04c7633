package dev.firn.embedded;

import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * A shutdown hook whose task runs after all the other hooks have ended, since an application may draw IDs in its own.
 *
 * <p>The JVM offers no order among hooks. One thread starts them all, and then joins each in that same order. So the hooks that
 * were started before this one have ended when that thread waits for this one. Those that were started later are the threads
 * that existed, but were not yet alive, when this one was started.
 */
final class LastShutdownHook extends Thread {
    private static final String NAME = "firn-shutdown";
    private static final long POLL_MS = 10;

    /** The JVM waits for the other hooks anyway, so this limit only has to be above any pod's grace period. */
    private static final long MAX_WAIT_NS = TimeUnit.HOURS.toNanos(1);

    private final Runnable atFirst;
    private final Runnable atLast;
    private long starterId;
    private long firstNewThreadId;
    private Set<Thread> aliveBefore = Set.of();

    /** {@code atFirst} runs as soon as the shutdown begins. */
    LastShutdownHook(Runnable atFirst, Runnable atLast) {
        super(null, null, NAME, 0, false);
        this.atFirst = atFirst;
        this.atLast = atLast;
    }

    @Override
    public synchronized void start() {
        starterId = currentThread().getId();
        // Thread IDs rise in order of creation, and no hook can be added once the shutdown has begun.
        firstNewThreadId = new Thread(atFirst).getId();
        aliveBefore = getAllStackTraces().keySet();
        super.start();
    }

    @Override
    public void run() {
        atFirst.run();
        long deadlineNs = System.nanoTime() + MAX_WAIT_NS;
        try {
            while (!isAwaitedByStarter() && deadlineNs - System.nanoTime() > 0) {
                sleep(POLL_MS);
            }
            for (Thread thread : getAllStackTraces().keySet()) {
                // A copy of Firn in another class loader has such a hook too, and the two must not wait for each other.
                if (thread.getId() < firstNewThreadId
                        && !aliveBefore.contains(thread)
                        && !thread.getName().equals(NAME)) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNs - System.nanoTime());
                }
            }
        } catch (InterruptedException stopWaiting) {
            currentThread().interrupt();
        }
        atLast.run();
    }

    private boolean isAwaitedByStarter() {
        ThreadInfo starter = ManagementFactory.getThreadMXBean().getThreadInfo(starterId);
        if (starter == null) {
            return true; // A virtual thread began the shutdown, and the JVM does not say what it waits for.
        }
        LockInfo awaited = starter.getLockInfo();
        return awaited != null && awaited.getIdentityHashCode() == System.identityHashCode(this);
    }
}
