package dev.firn.issuer.clock;

import dev.firn.issuer.allocator.ClockHealth;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * What health needs of chronyd's {@code tracking} report.
 *
 * @param leapStatus 0 to 2 when synchronized, and 3 when not
 * @param referenceTimeMs when the last measurement was used, in Unix time
 * @param correctionMs how far the node's clock is behind
 */
public record TrackingReport(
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

    /** Reads what {@link #fields} writes, as text. It throws {@link IllegalArgumentException} if a field is missing or not a number. */
    public static TrackingReport parse(Map<String, String> fields) {
        return new TrackingReport(
                (long) number(fields, "referenceId"),
                (int) number(fields, "stratum"),
                (int) number(fields, "leapStatus"),
                (long) number(fields, "referenceTimeMs"),
                number(fields, "correctionMs"),
                number(fields, "rootDelayMs"),
                number(fields, "rootDispersionMs"),
                number(fields, "updateIntervalMs"));
    }

    /** The members of the JSON object that the chrony relay serves. */
    public Map<String, Object> fields() {
        return new TreeMap<>(Map.of(
                "referenceId",
                referenceId,
                "stratum",
                stratum,
                "leapStatus",
                leapStatus,
                "referenceTimeMs",
                referenceTimeMs,
                "correctionMs",
                correctionMs,
                "rootDelayMs",
                rootDelayMs,
                "rootDispersionMs",
                rootDispersionMs,
                "updateIntervalMs",
                updateIntervalMs));
    }

    public ClockHealth health(long nodeNowMs) {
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

    private static double number(Map<String, String> fields, String name) {
        String text = fields.getOrDefault(name, "");
        if (text.matches("-?[0-9]{1,30}([.][0-9]{1,30})?([eE][-+]?[0-9]{1,2})?")) {
            return Double.parseDouble(text);
        }
        throw new IllegalArgumentException(name + " must be a number");
    }
}
