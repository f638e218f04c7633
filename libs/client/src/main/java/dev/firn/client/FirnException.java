package dev.firn.client;

import org.jspecify.annotations.Nullable;

/** A failure to get an ID. The reason and the detail are the sidecar's own, if it answered. */
public abstract sealed class FirnException extends RuntimeException
        permits FirnConfigurationException, FirnRefusedException, FirnUnavailableException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final String detail;

    FirnException(Problem problem, @Nullable Throwable cause) {
        super(Text.oneLine(problem.toString()), cause);
        this.reason = problem.reason();
        this.detail = problem.detail();
    }

    /** One CamelCase word, such as {@code UnknownName}. */
    public String reason() {
        return reason;
    }

    /** What happened and what to do. */
    public String detail() {
        return detail;
    }

    Problem problem() {
        return new Problem(reason, detail);
    }
}
