package dev.firn.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Thrown when no ID came in time. A later call may succeed. */
public final class FirnUnavailableException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnUnavailableException(Problem problem, @Nullable Throwable cause) {
        super(problem, cause);
    }

    /** Returns the exception for a timeout. It carries the reason of the last failed request, if there was one. */
    static FirnUnavailableException timedOut(
            String name, Duration timeout, @Nullable FirnUnavailableException lastFailure) {
        Problem problem = lastFailure != null
                ? lastFailure.problem()
                : new Problem(
                        "Timeout",
                        "Firn gave no ID of %s within %d ms. See its log and the pod's events, or raise the timeout."
                                .formatted(name, timeout.toMillis()));
        return new FirnUnavailableException(problem, lastFailure);
    }

    /** Returns the exception for an interrupted wait, and restores the thread's interrupt flag. */
    static FirnUnavailableException interrupted(String name, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new FirnUnavailableException(
                new Problem("Interrupted", "The thread was interrupted while it waited for an ID of " + name + "."),
                cause);
    }
}
