package dev.firn.core.settings;

/** A spec that Firn cannot use. The message names the field and the remedy. */
public final class InvalidSpecException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InvalidSpecException(String field, String problem) {
        super(field + " " + problem);
    }

    static void requireWithin(String field, long value, long min, long max) {
        if (value < min || value > max) {
            throw new InvalidSpecException(field, "is %d: use %d to %d".formatted(value, min, max));
        }
    }

    static void requireDuration(String field, long valueMs, long minMs, long maxMs) {
        if (valueMs < minMs || valueMs > maxMs) {
            throw new InvalidSpecException(
                    field,
                    "is %s: use %s to %s"
                            .formatted(Durations.format(valueMs), Durations.format(minMs), Durations.format(maxMs)));
        }
    }
}
