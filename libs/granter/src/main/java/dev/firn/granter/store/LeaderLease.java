package dev.firn.granter.store;

/**
 * The leader election record of one of Kubernetes' own controllers. A leader exits when it cannot renew this in time,
 * and its successor writes a new {@code acquiredAtMs}. An etcd restore stops the API server for longer than that.
 */
public record LeaderLease(long acquiredAtMs, long renewedAtMs, long durationMs) {
    /** A leader with a longer lease than this could sit out a restore. It is twice Kubernetes' default. */
    private static final long MAX_DURATION_MS = 30_000;

    /**
     * Whether this record shows that the API server has been up from {@code sinceMs} until now.
     *
     * @param marginMs how far apart two clocks can be
     */
    public boolean provesUptime(long sinceMs, long clockMs, long marginMs) {
        boolean renewedNow = renewedAtMs >= clockMs - durationMs - marginMs && renewedAtMs <= clockMs + marginMs;
        return durationMs <= MAX_DURATION_MS && renewedNow && acquiredAtMs + marginMs <= sinceMs;
    }
}
