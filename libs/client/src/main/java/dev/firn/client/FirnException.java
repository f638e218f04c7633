package dev.firn.client;

import org.jspecify.annotations.Nullable;

/** A failure to get an ID. If the sidecar answered, the reason and the detail come from its reply. */
public abstract sealed class FirnException extends RuntimeException
        permits FirnConfigurationException, FirnRefusedException, FirnUnavailableException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final String detail;

    FirnException(Problem problem, @Nullable Throwable cause) {
        super(LogText.oneLine(problem.toString()), cause);
        this.reason = problem.reason();
        this.detail = problem.detail();
    }

    /** Returns the cause as one CamelCase word, such as {@code UnknownName}. */
    public String reason() {
        return reason;
    }

    /** Returns a message that says what happened and what to do. */
    public String detail() {
        return detail;
    }

    Problem problem() {
        return new Problem(reason, detail);
    }
}
