package dev.firn.model.settings;

import java.util.List;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: {@code 100ms}, {@code 10m}, {@code 1h30m}. */
public final class Durations {
    public static final String SYNTAX = "^([0-9]{1,9}(ms|s|m|h)){1,4}$";
    public static final long SECOND_MS = 1_000;
    public static final long MINUTE_MS = 60 * SECOND_MS;
    public static final long HOUR_MS = 60 * MINUTE_MS;

    private static final Pattern WHOLE = Pattern.compile(SYNTAX);
    private static final Pattern PART = Pattern.compile("([0-9]+)(ms|s|m|h)");

    private Durations() {}

    public static long parseMs(String field, String text) {
        if (!WHOLE.matcher(text).matches()) {
            throw new InvalidSpecException(
                    field, "is \"" + text + "\": write whole numbers with units, such as 100ms, 30s, 10m or 1h30m");
        }
        return PART.matcher(text)
                .results()
                .mapToLong(part -> Long.parseLong(part.group(1)) * unitMs(part.group(2)))
                .sum();
    }

    /** Writes the duration in the largest unit that is exact. */
    public static String format(long durationMs) {
        for (String unit : List.of("h", "m", "s")) {
            if (durationMs != 0 && durationMs % unitMs(unit) == 0) {
                return durationMs / unitMs(unit) + unit;
            }
        }
        return durationMs + "ms";
    }

    private static long unitMs(String unit) {
        return switch (unit) {
            case "h" -> HOUR_MS;
            case "m" -> MINUTE_MS;
            case "s" -> SECOND_MS;
            default -> 1;
        };
    }
}
