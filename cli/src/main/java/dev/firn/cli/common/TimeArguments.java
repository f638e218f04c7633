package dev.firn.cli.common;

import dev.firn.crds.LayoutSpec;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.Supplier;

/** Parses the times that users give on the command line. */
public final class TimeArguments {
    private static final int LAST_YEAR = 9999;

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
            return OffsetDateTime.parse(withT(text)).toInstant().toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException malformed) {
            throw new UserException(
                    "%s is \"%s\": give a time with its zone, such as 2027-01-01T12:00:00Z or 2027-01-01T20:00+08:00"
                            .formatted(option, text));
        }
    }

    /** Parses a time with its zone, or a date or a time of day in the given zone. A date stands for its first moment. */
    public static long parseMs(String option, String text, Optional<ZoneId> zone) {
        Optional<LocalDateTime> local = attempt(() -> LocalDateTime.parse(withT(text)))
                .or(() -> parseDate(text).map(LocalDate::atStartOfDay));
        if (local.isEmpty() || local.get().getYear() < 0 || local.get().getYear() > LAST_YEAR) {
            return parseMs(option, text);
        }
        return local.get()
                .atZone(zone.orElseThrow(() -> new UserException(
                        "%s is \"%s\": add --time-zone, such as Asia/Shanghai or UTC, or give a time with its zone"
                                .formatted(option, text))))
                .toInstant()
                .toEpochMilli();
    }

    public static Optional<LocalDate> parseDate(String text) {
        return attempt(() -> LocalDate.parse(text.strip())).filter(day -> day.getYear() <= LAST_YEAR);
    }

    private static String withT(String text) {
        return text.strip().replaceFirst(" ", "T");
    }

    private static <T> Optional<T> attempt(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (DateTimeParseException otherForm) {
            return Optional.empty();
        }
    }
}
