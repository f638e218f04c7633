package dev.firn.cli.importer;

import dev.firn.cli.UserException;
import java.util.Map;

/**
 * One row of a table, by lower-case column name. A NULL is an empty text.
 *
 * @param location for the start of a message
 * @param mayBeRounded whether it can have passed through a spreadsheet
 */
record Row(String location, Map<String, String> cells, boolean mayBeRounded) {
    /** A spreadsheet keeps this many, and fills up with zeros. */
    private static final int SPREADSHEET_DIGITS = 15;

    String text(String column) {
        return cells.getOrDefault(column, "");
    }

    long number(String column, long min, long max) {
        String text = text(column).strip();
        if (text.matches("[0-9.,]+[Ee][+]?[0-9]+")
                || (mayBeRounded && text.matches("[0-9]{" + SPREADSHEET_DIGITS + "}0+"))) {
            throw bad(
                    "%s is %s, which looks rounded by a spreadsheet: export it again without one, or read the table with --jdbc"
                            .formatted(column, text));
        }
        if (!text.matches("[0-9]{1,19}") || Long.parseUnsignedLong(text) < min || Long.parseUnsignedLong(text) > max) {
            throw bad("%s is \"%s\": it must be a whole number from %d to %d, in digits only"
                    .formatted(column, text, min, max));
        }
        return Long.parseLong(text);
    }

    UserException bad(String problem) {
        return new UserException(location + ": " + problem);
    }
}
