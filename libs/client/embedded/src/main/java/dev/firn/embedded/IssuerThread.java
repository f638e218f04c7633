package dev.firn.embedded;

import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.transport.Scheduler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that runs the issuer. No application thread does so, since an interrupt would close the checkpoint's file.
 * Tasks that come after it is closed are dropped.
 */
final class IssuerThread implements Scheduler, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(IssuerThread.class.getName());

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(
            1, new DaemonThreads("firn-issuer"), new ThreadPoolExecutor.DiscardPolicy());

    IssuerThread() {
        executor.setRemoveOnCancelPolicy(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public void execute(Runnable task) {
        executor.execute(() -> runOrLog(task));
    }

    @Override
    public Scheduler.Timer schedule(long delayMs, Runnable task) {
        ScheduledFuture<?> timer = executor.schedule(() -> runOrLog(task), delayMs, TimeUnit.MILLISECONDS);
        return () -> timer.cancel(false);
    }

    @Override
    public void close() {
        executor.shutdown();
    }

    /** The executor would keep a task's exception to itself. */
    private static void runOrLog(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException bug) {
            LOG.log(WARNING, "Unexpected failure", bug);
        }
    }
}
