package dev.firn.e2e.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

public final class Waits {
    /** Far above what anything takes, since speed is not what these tests measure. */
    private static final Duration TIMEOUT = Duration.ofMinutes(4);

    private Waits() {}

    /** Repeats the assertions until they hold. */
    public static void until(String what, ThrowingRunnable assertions) {
        await(what)
                .atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                // Most polls start a kubectl, whose CPU the cluster then lacks.
                .pollInterval((polls, previous) -> Duration.ofMillis(Math.min(2_000, 400L * polls)))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(RuntimeException.class)
                .untilAsserted(assertions);
    }

    /** Lets time pass, where that is itself the fault. */
    public static void pass(Duration duration) {
        try {
            Thread.sleep(Math.max(0, duration.toMillis()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
