package dev.firn.issuer.allocator;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A holder's failed requests for one resource: the latest refusal, when to ask again, and whether callers should wait for that. */
final class RetryBackoff {
    static final long FIRST_MS = 100;

    private static final long MAX_MS = 5_000;

    /** Callers wait through failures for this long, which covers the loss of one operator replica. */
    private static final long PATIENCE_MS = 2_000;

    private final IssuerEnvironment environment;

    private @Nullable Refusal problem;
    private int failures;
    private long failingSinceMonotonicMs;
    private long retryAtMonotonicMs;

    RetryBackoff(IssuerEnvironment environment) {
        this.environment = environment;
    }

    void succeeded() {
        problem = null;
        failures = 0;
    }

    void failed(Refusal refusal) {
        long nowMs = environment.clock().monotonicMs();
        if (problem == null || problem.is(Reason.RateLimited)) {
            failingSinceMonotonicMs = nowMs;
        }
        // A rate limit is no failure: the operator is well, and says when to come back.
        failures = refusal.is(Reason.RateLimited) ? 0 : Math.min(failures + 1, 10);
        long backoffMs = Math.min(MAX_MS, Math.max(refusal.retryAfterMs(), (FIRST_MS << failures) / 2));
        retryAtMonotonicMs = nowMs + backoffMs / 2 + environment.random().nextLong(backoffMs / 2 + 1);
        problem = refusal;
    }

    /** The latest refusal. It is empty once a request has succeeded. */
    Optional<Refusal> problem() {
        return Optional.ofNullable(problem);
    }

    long retryInMs() {
        return problem == null
                ? 0
                : Math.max(0, retryAtMonotonicMs - environment.clock().monotonicMs());
    }

    /** Whether a retry is likely to succeed soon, so that callers should wait rather than be refused. */
    boolean isWorthWaiting() {
        return problem == null
                || problem.is(Reason.RateLimited)
                || (problem.retryAfterMs() <= FIRST_MS
                        && environment.clock().monotonicMs() - failingSinceMonotonicMs < PATIENCE_MS);
    }
}
