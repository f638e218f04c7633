package dev.firn.client;

import dev.firn.model.LogText;
import dev.firn.model.protocol.Refusal;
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

    /** Converts the refusal of an issuer in this JVM. One that asks for a retry within a second is temporary, as it is over HTTP. */
    static FirnException of(Refusal refusal) {
        Problem problem = new Problem(refusal.reason(), refusal.detail());
        return refusal.retryAfterMs() <= 1_000
                ? new FirnUnavailableException(problem, null)
                : new FirnRefusedException(problem);
    }
}
