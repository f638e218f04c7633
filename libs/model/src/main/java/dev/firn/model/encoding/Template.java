package dev.firn.model.encoding;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The text of a public ID, with placeholders for its number and for a dated pool's date, as in
 * <code>ORD-{yyyy}{MM}{dd}-{number}</code>. Only the number can vary in length, so no two numbers or dates print alike.
 */
public record Template(String text) {
    public static final int MAX_CHARS = 48;
    public static final String NUMBER = "{number}";

    /** A template has only characters that need no escape in JSON or in a line of text. */
    public static final String SYNTAX = "^([-_./A-Za-z0-9]|[{](yyyy|MM|dd|number)[}])+$";

    public static final String REMEDY =
            "write {number} once, and otherwise only {yyyy}, {MM}, {dd}, letters, digits and - _ . /," + " in at most "
                    + MAX_CHARS + " characters";

    public static final String DATE_REMEDY = "must show the period and no other date, or two IDs could print alike:"
            + " write {yyyy} once for a Year, also {MM} for a Month, also {dd} for a Day, and none of them without spec.period";

    /** The date's placeholders, in the order of a raw ID's digits. Each stands for as many digits as its name has letters. */
    static final List<String> DATE_FIELDS = List.of("{yyyy}", "{MM}", "{dd}");

    private static final Pattern VALID = Pattern.compile(SYNTAX);

    public Template {
        if (!isWellFormed(text) || !hasWholeDate(text)) {
            throw new IllegalArgumentException("template is not valid");
        }
    }

    public static Template prefixed(String prefix) {
        return new Template(prefix + NUMBER);
    }

    /** Whether the text meets {@link #REMEDY}. */
    public static boolean isWellFormed(String text) {
        return text.length() <= MAX_CHARS && VALID.matcher(text).matches() && count(text, NUMBER) == 1;
    }

    /** Whether the text shows no date, a year, a month with its year, or a day with both, and no field twice. */
    public static boolean hasWholeDate(String text) {
        int allowed = 1;
        for (String field : DATE_FIELDS) {
            if (count(text, field) > allowed) {
                return false;
            }
            allowed = count(text, field);
        }
        return true;
    }

    /** The digits of the date: 0, 4, 6 or 8. */
    public int dateDigits() {
        return DATE_FIELDS.stream()
                .filter(text::contains)
                .mapToInt(Template::digitsOf)
                .sum();
    }

    /** The text before the first placeholder. */
    String head() {
        return text.substring(0, text.indexOf('{'));
    }

    /** The text after the last placeholder. */
    String tail() {
        return text.substring(text.lastIndexOf('}') + 1);
    }

    static int digitsOf(String dateField) {
        return dateField.length() - "{}".length();
    }

    private static int count(String text, String field) {
        return (text.length() - text.replace(field, "").length()) / field.length();
    }
}
