package dev.firn.sidecar.clock;

import dev.firn.issuer.allocator.ClockHealth;
import io.vertx.core.json.JsonObject;
import java.util.OptionalDouble;

/**
 * What health needs of chronyd's {@code tracking} report.
 *
 * @param leapStatus 0 to 2 when synchronized, and 3 when not
 * @param referenceTimeMs when the last measurement was used, in Unix time
 * @param correctionMs how far the node's clock is behind
 */
record TrackingReport(
        long referenceId,
        int stratum,
        int leapStatus,
        long referenceTimeMs,
        double correctionMs,
        double rootDelayMs,
        double rootDispersionMs,
        double updateIntervalMs) {
    private static final int LEAP_UNSYNCHRONIZED = 3;
    private static final long LOCAL_MODE_REFERENCE_ID = 0x7F7F0101L;

    /** chronyd may discard several measurements in a row, and its interval grows quickly after a start. */
    private static final int STALE_AFTER_INTERVALS = 8;

    private static final long MIN_STALE_AFTER_MS = 30 * 60_000;

    /** Throws {@link IllegalArgumentException} if a field is missing or not a number. */
    static TrackingReport fromJson(JsonObject json) {
        return new TrackingReport(
                number(json, "referenceId").longValue(),
                number(json, "stratum").intValue(),
                number(json, "leapStatus").intValue(),
                number(json, "referenceTimeMs").longValue(),
                number(json, "correctionMs").doubleValue(),
                number(json, "rootDelayMs").doubleValue(),
                number(json, "rootDispersionMs").doubleValue(),
                number(json, "updateIntervalMs").doubleValue());
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("referenceId", referenceId)
                .put("stratum", stratum)
                .put("leapStatus", leapStatus)
                .put("referenceTimeMs", referenceTimeMs)
                .put("correctionMs", correctionMs)
                .put("rootDelayMs", rootDelayMs)
                .put("rootDispersionMs", rootDispersionMs)
                .put("updateIntervalMs", updateIntervalMs);
    }

    ClockHealth health(long nodeNowMs) {
        if (leapStatus >= LEAP_UNSYNCHRONIZED) {
            return ClockHealthRule.unsynchronized(OptionalDouble.empty(), "chronyd has no usable source");
        }
        if (referenceId == LOCAL_MODE_REFERENCE_ID) {
            return ClockHealthRule.unsynchronized(
                    OptionalDouble.empty(), "chronyd is in local mode, with no outside source");
        }
        double errorBoundMs = Math.abs(correctionMs) + Math.abs(rootDispersionMs) + Math.abs(rootDelayMs) / 2;
        // The leap status stays normal long after the last source has gone silent.
        double ageMs = nodeNowMs + correctionMs - referenceTimeMs;
        if (ageMs > Math.max(MIN_STALE_AFTER_MS, STALE_AFTER_INTERVALS * updateIntervalMs)) {
            return ClockHealthRule.unsynchronized(
                    OptionalDouble.of(errorBoundMs),
                    "chronyd last used a measurement %d s ago".formatted(Math.round(ageMs / 1e3)));
        }
        return ClockHealthRule.byErrorBound(errorBoundMs, "chronyd");
    }

    private static Number number(JsonObject json, String name) {
        if (json.getValue(name) instanceof Number number && Double.isFinite(number.doubleValue())) {
            return number;
        }
        throw new IllegalArgumentException(name + " must be a number");
    }
}
