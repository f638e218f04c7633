package dev.firn.client;

import org.jspecify.annotations.Nullable;

/** No answer came in time. A later call may succeed. */
public final class FirnUnavailableException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnUnavailableException(Problem problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
