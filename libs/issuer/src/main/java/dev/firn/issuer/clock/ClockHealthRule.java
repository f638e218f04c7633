package dev.firn.issuer.clock;

import dev.firn.issuer.allocator.ClockHealth;
import java.util.OptionalDouble;

/** Decides the clock's health from its error bound, in the same way for every source. */
final class ClockHealthRule {
    /** The largest healthy error. The kernel shows up to 1 s just before a slow daemon's next poll. */
    private static final long MAX_ERROR_BOUND_MS = 2_000;

    private ClockHealthRule() {}

    /** Judges a clock that the source holds to be synchronized. */
    static ClockHealth byErrorBound(double errorBoundMs, String source) {
        return errorBoundMs > MAX_ERROR_BOUND_MS
                ? unsynchronized(
                        OptionalDouble.of(errorBoundMs),
                        "%s reports that the clock may be %d ms off, and the limit is %d ms"
                                .formatted(source, Math.round(errorBoundMs), MAX_ERROR_BOUND_MS))
                : new ClockHealth(
                        ClockHealth.State.Synchronized, OptionalDouble.of(errorBoundMs), "reported by " + source);
    }

    static ClockHealth unsynchronized(OptionalDouble errorBoundMs, String cause) {
        return new ClockHealth(ClockHealth.State.Unsynchronized, errorBoundMs, cause);
    }
}
