package dev.firn.crds;

import dev.firn.model.settings.Durations;
import dev.firn.model.settings.InvalidSpecException;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and formats the field types that several specs share: times, durations and 64-bit numbers. */
public final class SpecFields {
    static final int MAX_DURATION_CHARS = 44;
    public static final String TIME_SYNTAX =
            "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$";
    static final String SECRET_NAME = "A Secret in the resource's namespace. The chart's secretNames must list it.";

    private static final Pattern TIME = Pattern.compile(TIME_SYNTAX);
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,19}");

    private SpecFields() {}

    static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw new InvalidSpecException(field, "is missing: add it");
        }
        return value;
    }

    static long durationMs(String field, @Nullable String text, long defaultMs) {
        return text == null ? defaultMs : Durations.parseMs(field, text);
    }

    static long timeMs(String field, String text) {
        try {
            if (TIME.matcher(text).matches()) {
                return OffsetDateTime.parse(text).toInstant().toEpochMilli();
            }
        } catch (DateTimeParseException noSuchDate) {
            // An impossible date is reported below, like any other text that is not a time.
        }
        throw new InvalidSpecException(field, "is \"" + text + "\": write a time such as 2026-01-01T00:00:00Z");
    }

    static String time(long timeMs) {
        return Instant.ofEpochMilli(timeMs).toString();
    }

    static OptionalLong number(String field, @Nullable IntOrString value) {
        if (value == null) {
            return OptionalLong.empty();
        }
        String text = String.valueOf(value.getValue());
        if (!NUMBER.matcher(text).matches() || Long.parseUnsignedLong(text) < 0) {
            throw new InvalidSpecException(
                    field, "is %s: write a whole number up to %d, in digits only".formatted(text, Long.MAX_VALUE));
        }
        return OptionalLong.of(Long.parseLong(text));
    }

    static IntOrString decimal(long value) {
        return new IntOrString(Long.toString(value));
    }
}
