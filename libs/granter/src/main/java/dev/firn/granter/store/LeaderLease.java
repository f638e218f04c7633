package dev.firn.granter.store;

/**
 * The leader election record of one of Kubernetes' own controllers. A leader exits when it cannot renew this in time,
 * and its successor writes a new {@code acquiredAtMs}. An etcd restore stops the API server for longer than that.
 */
public record LeaderLease(long acquiredAtMs, long renewedAtMs, long durationMs) {
    /** Twice Kubernetes' default. A leader with a longer lease could sit out a restore. */
    private static final long MAX_DURATION_MS = 30_000;

    /**
     * Whether it shows that the API server has been up from then until now.
     *
     * @param marginMs how far apart two clocks can be
     */
    public boolean provesUptime(long sinceMs, long clockMs, long marginMs) {
        boolean renewedNow = renewedAtMs >= clockMs - durationMs - marginMs && renewedAtMs <= clockMs + marginMs;
        return durationMs <= MAX_DURATION_MS && renewedNow && acquiredAtMs + marginMs <= sinceMs;
    }
}
