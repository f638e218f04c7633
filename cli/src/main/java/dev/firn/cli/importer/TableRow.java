package dev.firn.cli.importer;

import dev.firn.cli.common.UserException;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One row of a table, by lower-case column name. A NULL is an empty string.
 *
 * @param location the file and line, with which error messages begin
 * @param mayBeAltered whether the row can have passed through a spreadsheet, an editor or another character set
 */
record TableRow(String location, Map<String, String> cells, boolean mayBeAltered) {
    /** A spreadsheet keeps this many digits of a number, and replaces the rest with zeros. */
    private static final int SPREADSHEET_DIGITS = 15;

    /**
     * Matches an invisible character at either end, or the question marks that a client in Latin-1 prints for Chinese.
     */
    private static final Pattern ALTERED_TAG = Pattern.compile("^[\\p{Z}\\p{Cf}]|[\\p{Z}\\p{Cf}]$|[?]{2}");

    String text(String column) {
        return cells.getOrDefault(column, "");
    }

    String tag(String column) {
        String tag = text(column);
        if (mayBeAltered && ALTERED_TAG.matcher(tag).find()) {
            throw error(
                    "%s is \"%s\", which has a blank at one end or has lost characters: correct it, or export it with --default-character-set=utf8mb4. If it is right, add --exact"
                            .formatted(column, tag));
        }
        return tag;
    }

    long number(String column, long min, long max) {
        String text = text(column).strip();
        boolean round = text.matches("[0-9]{" + SPREADSHEET_DIGITS + "}0+");
        if (text.matches("[0-9.,]+[Ee][+]?[0-9]+") || (mayBeAltered && round)) {
            throw error(
                    "%s is %s, which looks rounded by a spreadsheet: export it again without one, or read the table with --jdbc%s"
                            .formatted(column, text, round ? ". If it is right, add --exact" : ""));
        }
        if (!text.matches("[0-9]{1,19}") || Long.parseUnsignedLong(text) < min || Long.parseUnsignedLong(text) > max) {
            throw error("%s is \"%s\": it must be a whole number from %d to %d, in digits only"
                    .formatted(column, text, min, max));
        }
        return Long.parseLong(text);
    }

    UserException error(String problem) {
        return new UserException(location + ": " + problem);
    }
}
