package dev.firn.issuer.queue;

import dev.firn.model.protocol.Refusal;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts what one resource's queue has done since the process started, for metrics and the status page. */
public final class QueueStatistics {
    private static final long RATE_PERIOD_MS = 5_000;

    private final Map<String, Long> refusalsByReason = new TreeMap<>();
    private long issuedIds;
    private long issuedAtLastSample;
    private long sampledAtMonotonicMs;
    private double idsPerSecond;
    private double waitedNs;
    private OptionalLong clockOffsetMs = OptionalLong.empty();
    private long grants;
    private long failedGrants;
    private @Nullable Refusal recentRefusal;

    QueueStatistics(long monotonicMs) {
        this.sampledAtMonotonicMs = monotonicMs;
    }

    /** The rate at which IDs were issued over the last few seconds. */
    public double idsPerSecond() {
        return idsPerSecond;
    }

    public double waitedSeconds() {
        return waitedNs / 1e9;
    }

    /** How far at least the node's clock was ahead of the operator's, at a generator's last grant. */
    public OptionalLong clockOffsetMs() {
        return clockOffsetMs;
    }

    public long issuedIds() {
        return issuedIds;
    }

    public Map<String, Long> refusalsByReason() {
        return Collections.unmodifiableMap(refusalsByReason);
    }

    public long grants() {
        return grants;
    }

    public long failedGrants() {
        return failedGrants;
    }

    void issued(int count) {
        issuedIds += count;
    }

    void waited(long durationNs) {
        waitedNs += durationNs;
    }

    void sampleRate(long monotonicMs) {
        if (monotonicMs - sampledAtMonotonicMs >= RATE_PERIOD_MS) {
            idsPerSecond = 1e3 * (issuedIds - issuedAtLastSample) / (monotonicMs - sampledAtMonotonicMs);
            issuedAtLastSample = issuedIds;
            sampledAtMonotonicMs = monotonicMs;
        }
    }

    /** Estimates the node's clock offset. The operator read its clock at some moment of the round trip. */
    void noteOperatorTime(long operatorNowMs, long wallMs, long roundTripMs) {
        long atMostMs = wallMs - operatorNowMs;
        clockOffsetMs = OptionalLong.of(Math.min(atMostMs, Math.max(0, atMostMs - roundTripMs)));
    }

    void refused(Refusal refusal) {
        refusalsByReason.merge(refusal.reason(), 1L, Long::sum);
        recentRefusal = refusal;
    }

    void noteGrantRequest(boolean granted) {
        if (granted) {
            grants++;
        } else {
            failedGrants++;
        }
    }

    /** The last refusal since the previous call. */
    Optional<Refusal> takeRecentRefusal() {
        Optional<Refusal> recent = Optional.ofNullable(recentRefusal);
        recentRefusal = null;
        return recent;
    }
}
