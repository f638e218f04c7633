package dev.firn.e2e.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

public final class Waits {
    /** The timeout is generous, since these tests do not measure speed. */
    private static final Duration TIMEOUT = Duration.ofMinutes(4);

    private Waits() {}

    /** Repeats the assertions until they hold. */
    public static void until(String what, ThrowingRunnable assertions) {
        await(what)
                .atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                // Polling slows down, since most polls start a kubectl that takes CPU from the cluster.
                .pollInterval((polls, previous) -> Duration.ofMillis(Math.min(2_000, 400L * polls)))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(RuntimeException.class)
                .untilAsserted(assertions);
    }

    /** Sleeps. Use it only where the passing of time is itself the fault under test. */
    public static void pass(Duration duration) {
        try {
            Thread.sleep(Math.max(0, duration.toMillis()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
