package dev.firn.granter.store;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Named values on one line, as in {@code a=1;b=2}. Readers throw {@link IllegalArgumentException} for other text. */
final class TextFields {
    private TextFields() {}

    /** No name or value may hold a semicolon or an equals sign. */
    static String format(Map<String, ?> fields) {
        StringJoiner text = new StringJoiner(";");
        fields.forEach((name, value) -> text.add(name + "=" + value));
        return text.toString();
    }

    static Map<String, String> parse(String text) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String field : text.isEmpty() ? new String[0] : text.split(";", -1)) {
            String[] parts = field.split("=", -1);
            if (parts.length != 2) {
                throw new IllegalArgumentException("\"" + field + "\" is not NAME=VALUE");
            }
            fields.put(parts[0], parts[1]);
        }
        return fields;
    }

    /** Removes the field and returns its value. */
    static String take(Map<String, String> fields, String name) {
        String value = fields.remove(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " is missing");
        }
        return value;
    }

    static long number(String text) {
        long number = Long.parseLong(text);
        if (number < 0) {
            throw new IllegalArgumentException(text + " is negative");
        }
        return number;
    }
}
