package dev.firn.model.settings;

/** A spec that Firn cannot use. The message names the field and the remedy. */
public final class InvalidSpecException extends IllegalArgumentException {
    public static final String SECRET_NAME_SYNTAX = "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$";
    public static final String SECRET_KEY_SYNTAX = "^[-._A-Za-z0-9]{1,253}$";

    private static final long serialVersionUID = 1L;

    public InvalidSpecException(String field, String problem) {
        super(field + " " + problem);
    }

    static void requireWithin(String field, long value, long min, long max) {
        if (value < min || value > max) {
            throw new InvalidSpecException(field, "is %d: use %d to %d".formatted(value, min, max));
        }
    }

    static void requireMatch(String field, String value, String syntax, String remedy) {
        if (!value.matches(syntax)) {
            throw new InvalidSpecException(field, "is \"" + value + "\": " + remedy);
        }
    }

    static void requireSecretName(String field, String value) {
        requireMatch(field, value, SECRET_NAME_SYNTAX, "name a Secret of this namespace");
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
