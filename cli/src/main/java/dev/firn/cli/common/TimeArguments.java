package dev.firn.cli.common;

import dev.firn.crds.LayoutSpec;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/** Parses the times that users give on the command line. */
public final class TimeArguments {
    private TimeArguments() {}

    /**
     * Parses an epoch, which may also be given in milliseconds since 1970. Other options take no number, since it could
     * be an ID. A number with too few digits is refused, since it is probably in seconds.
     */
    public static long parseEpochMs(String option, String text) {
        if (!text.strip().matches("[0-9]+")) {
            return parseMs(option, text);
        }
        if (!text.strip().matches(LayoutSpec.MILLISECONDS_SYNTAX)) {
            throw new UserException("%s is %s: %s".formatted(option, text, LayoutSpec.EPOCH_FORMS));
        }
        return Long.parseLong(text.strip());
    }

    /**
     * Parses a time with its zone. One without a zone is refused, since a wrong guess would shift every result by
     * hours.
     */
    public static long parseMs(String option, String text) {
        try {
            return OffsetDateTime.parse(text.strip().replaceFirst(" ", "T"))
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException malformed) {
            throw new UserException(
                    "%s is \"%s\": give a time with its zone, such as 2027-01-01T12:00:00Z or 2027-01-01T20:00+08:00"
                            .formatted(option, text));
        }
    }
}
