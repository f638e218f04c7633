package dev.firn.model.settings;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * How a dated pool divides time. Its raw ID is a period's key followed by a number of {@code digits} digits: 20270101000123 is
 * number 123 of the day with the key 20270101. Keys rise with time, so raw IDs do too.
 */
public record Period(Unit unit, ZoneId timeZone, int digits) {
    public static final String TIME_ZONE_SYNTAX = "^[A-Za-z][-+_/A-Za-z0-9]{0,63}$";
    public static final String TIME_ZONE_REMEDY =
            "use a name of the IANA time zone database, such as Asia/Shanghai or UTC";
    public static final int DEFAULT_DIGITS = 6;

    /** A period grants from this long before it begins, so that a holder can fill the longest buffer ahead of time. */
    public static final long OPENS_EARLY_MS = Durations.HOUR_MS + Durations.MINUTE_MS;

    /** A positive long holds every number of this many digits. */
    private static final int MAX_ID_DIGITS = 18;

    /** A constant's name is what users write in {@code spec.period.unit}. */
    public enum Unit {
        Day(ChronoUnit.DAYS, 1),
        Month(ChronoUnit.MONTHS, 100),
        Year(ChronoUnit.YEARS, 10_000);

        private final ChronoUnit length;

        /** A key is the date's eight digits, divided by this. */
        private final int divisor;

        Unit(ChronoUnit length, int divisor) {
            this.length = length;
            this.divisor = divisor;
        }

        public int keyDigits() {
            return Long.toString(lastKey()).length();
        }

        private long lastKey() {
            return 9999_12_31 / divisor;
        }
    }

    public Period {
        InvalidSpecException.requireWithin("spec.period.digits", digits, 1, MAX_ID_DIGITS - unit.keyDigits());
    }

    /** Reads a period from a grant or a checkpoint, or throws {@link IllegalArgumentException}. */
    public static Period parse(String unit, String timeZone, int digits) {
        try {
            return new Period(Unit.valueOf(unit), ZoneId.of(timeZone), digits);
        } catch (DateTimeException unknown) {
            throw new IllegalArgumentException("this JVM does not know the time zone " + timeZone, unknown);
        }
    }

    public static ZoneId parseTimeZone(String field, String name) {
        if (!ZoneId.getAvailableZoneIds().contains(name)) {
            throw new InvalidSpecException(field, "is \"" + name + "\": " + TIME_ZONE_REMEDY);
        }
        return ZoneId.of(name);
    }

    /** How many IDs one period has. They are numbered from 1. */
    public long capacity() {
        return (long) Math.pow(10, digits) - 1;
    }

    public long id(long key, long number) {
        return key * (capacity() + 1) + number;
    }

    public long keyOf(long id) {
        return id / (capacity() + 1);
    }

    public long numberOf(long id) {
        return id % (capacity() + 1);
    }

    public long maxId() {
        return id(unit.lastKey(), capacity());
    }

    /** Whether some period has this raw ID. */
    public boolean isId(long id) {
        return isKey(keyOf(id)) && numberOf(id) > 0;
    }

    public boolean isKey(long key) {
        try {
            return key <= unit.lastKey() && firstDay(key).getYear() >= 1970;
        } catch (DateTimeException noSuchDay) {
            return false;
        }
    }

    /** The key of the period that has begun last by this time. It never falls, even where a zone's clocks go back across midnight. */
    public long keyAt(long timeMs) {
        long key = keyOf(LocalDate.ofInstant(Instant.ofEpochMilli(timeMs), timeZone));
        return endMs(key) <= timeMs ? next(key) : key;
    }

    public long keyOf(LocalDate day) {
        return (day.getYear() * 10_000L + day.getMonthValue() * 100L + day.getDayOfMonth()) / unit.divisor;
    }

    public long next(long key) {
        return keyOf(firstDay(key).plus(1, unit.length));
    }

    public LocalDate firstDay(long key) {
        long date = key * unit.divisor;
        return LocalDate.of(
                (int) (date / 10_000),
                unit == Unit.Year ? 1 : (int) (date / 100 % 100),
                unit == Unit.Day ? (int) (date % 100) : 1);
    }

    public long startMs(long key) {
        return firstDay(key).atStartOfDay(timeZone).toInstant().toEpochMilli();
    }

    public long endMs(long key) {
        return startMs(next(key));
    }

    /** The default {@code maxRate}. It is twice the rate that would use a period up evenly, which leaves room for busy hours. */
    public long defaultMaxRate() {
        long seconds = unit.length.getDuration().toSeconds();
        return Math.min(PoolSettings.DEFAULT_MAX_RATE_WITH_START, (2 * capacity() + seconds - 1) / seconds);
    }

    /** The default {@code step.min}. A quiet pod holds about two such ranges, so the numbers stay close together. */
    public long defaultStepMin() {
        return Math.max(1, Math.min(10, (capacity() + 1) / 1_000));
    }
}
