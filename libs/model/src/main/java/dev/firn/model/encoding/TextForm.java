package dev.firn.model.encoding;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How a number is written as a public ID. Grants, checkpoints and {@code /form} all carry it as its {@link #fields}.
 *
 * @param template the text around the number. A prefix is a template that ends in the number
 * @param width the digits of the template's number, or {@link #NO_WIDTH}. A dated template takes its date from the digits before
 *     those
 */
public record TextForm(Format format, Template template, int width, boolean checkCharacter) {
    /** Decimal then takes the digits that it needs, and another format its full width. */
    public static final int NO_WIDTH = 0;

    public static final int MAX_PREFIX_CHARS = 32;

    /** A prefix has only characters that need no escape in a URL, in JSON or in a line of text. */
    public static final String PREFIX_SYNTAX = "^[-_A-Za-z0-9]{0," + MAX_PREFIX_CHARS + "}$";

    /** The most characters of any public ID. Reply buffers are sized by it. */
    public static final int MAX_CHARS = Template.MAX_CHARS - Template.NUMBER.length() + Format.MAX_CHARS + 1;

    public static final TextForm PLAIN = prefixed(Format.Decimal, "");

    public TextForm {
        if (width < NO_WIDTH || width + template.dateDigits() > format.fullWidth()) {
            throw new IllegalArgumentException("width is more than an ID has in " + format);
        }
        if (template.dateDigits() > 0 && (format != Format.Decimal || width == NO_WIDTH)) {
            throw new IllegalArgumentException("a template with a date needs Decimal, and a width");
        }
    }

    public static TextForm prefixed(Format format, String prefix) {
        if (!prefix.matches(PREFIX_SYNTAX)) {
            throw new IllegalArgumentException("prefix must match " + PREFIX_SYNTAX);
        }
        return new TextForm(format, Template.prefixed(prefix), NO_WIDTH, false);
    }

    /** Reads what {@link #fields} gives, among any other fields. It throws {@link IllegalArgumentException} for anything else. */
    public static TextForm read(Map<String, String> fields) {
        if (!fields.containsKey("template")) {
            return prefixed(Format.valueOf(field(fields, "format")), field(fields, "prefix"));
        }
        String check = field(fields, "checkCharacter");
        if (!check.matches("true|false")) {
            throw new IllegalArgumentException("checkCharacter must be true or false");
        }
        return new TextForm(
                Format.valueOf(field(fields, "numberFormat")),
                new Template(field(fields, "template")),
                Integer.parseInt(field(fields, "width")),
                check.equals("true"));
    }

    /**
     * Returns the form as named texts. One that is more than a format and a prefix has neither of those two fields. A holder or
     * client that knows only those then cannot read it, and so never writes IDs in another form.
     */
    public Map<String, String> fields() {
        Map<String, String> fields = new LinkedHashMap<>();
        if (isOnlyPrefixed()) {
            fields.put("format", format.name());
            fields.put("prefix", template.head());
        } else {
            fields.put("numberFormat", format.name());
            fields.put("template", template.text());
            fields.put("width", Integer.toString(width));
            fields.put("checkCharacter", Boolean.toString(checkCharacter));
        }
        return fields;
    }

    /** Whether a format and a prefix say all there is to this form. */
    public boolean isOnlyPrefixed() {
        return width == NO_WIDTH
                && !checkCharacter
                && template.text().equals(template.head() + Template.NUMBER)
                && template.head().matches(PREFIX_SYNTAX);
    }

    /** Says what the IDs look like, for a message about text that is none of them. */
    public String describe() {
        return isOnlyPrefixed()
                ? "%s, after the prefix \"%s\"".formatted(format, template.head())
                : "%s, whose number is %s%s%s"
                        .formatted(
                                template.text(),
                                width == NO_WIDTH ? "" : width + " digits of ",
                                format,
                                checkCharacter ? ", with a check character that shows a typing mistake" : "");
    }

    private static String field(Map<String, String> fields, String name) {
        String value = fields.get(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " must be present, as a string");
        }
        return value;
    }
}
