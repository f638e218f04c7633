package dev.firn.model.protocol;

/** Why Firn refuses. The constants' names are the {@code reason} that users see in replies, conditions and Events. */
public enum Reason {
    // The request is wrong.
    BadRequest(5_000),
    UnknownName(5_000),
    Unauthenticated(1_000),

    // A gateway refuses the caller's key.
    InvalidKey(5_000),
    NameNotAllowed(5_000),
    KeyRateLimited(100),

    // The operator will not grant.
    UnknownResource(1_000),
    NamespaceNotAllowed(2_000),
    InvalidSpec(2_000),
    NameTaken(2_000),
    FrozenSettingChanged(2_000),
    StartUnconfirmed(2_000),
    LedgerReplaced(2_000),
    RecoveryTooCostly(2_000),
    LayoutSpent(5_000),
    PoolSpent(5_000),
    PeriodSpent(5_000),
    PeriodNotOpen(1_000),
    NoFreeWorker(1_000),
    TooManyGrants(5_000),
    SecretUnavailable(2_000),
    GatewayRequired(5_000),

    // The operator cannot grant just now.
    Recovering(1_000),
    RateLimited(100),
    StoreUnavailable(100),
    DatabaseUnavailable(1_000),
    OperatorClockSkewed(100),
    OperatorUnavailable(100),
    Overloaded(100),

    // The sidecar cannot issue.
    AwaitingGrant(100),
    AwaitingOrderingLease(100),
    GrantExpired(1_000),
    GrantRejected(5_000),
    ClockRolledBack(1_000),
    ClockUnsynchronized(1_000),
    CheckpointFailed(1_000),
    ShuttingDown(1_000);

    private final long retryAfterMs;

    Reason(long retryAfterMs) {
        this.retryAfterMs = retryAfterMs;
    }

    /** Creates a refusal for this reason. The detail says what happened and what to do. */
    public Refusal because(String detail) {
        return new Refusal(name(), detail, retryAfterMs);
    }
}
