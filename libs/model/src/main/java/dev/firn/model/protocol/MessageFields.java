package dev.firn.model.protocol;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The named strings of one message of the grant protocol. Its readers throw {@link IllegalArgumentException} for a field that is missing or malformed. */
final class MessageFields {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,19}");

    private final Map<String, String> values = new LinkedHashMap<>();

    MessageFields() {}

    MessageFields(Map<String, ?> message) {
        message.forEach((name, value) -> {
            if (value instanceof String text) {
                values.put(name, text);
            }
        });
    }

    Map<String, String> values() {
        return values;
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    void putAll(Map<String, String> fields) {
        values.putAll(fields);
    }

    MessageFields put(String name, Object value) {
        values.put(name, value.toString());
        return this;
    }

    MessageFields putUnless(Object absent, String name, Object value) {
        return value.equals(absent) ? this : put(name, value);
    }

    void put(LedgerNotice notice) {
        putUnless(0L, "voidThrough", notice.floor()).putUnless("", "receipt", notice.receipt());
    }

    /** Reads the notice, both of whose fields are optional. */
    LedgerNotice notice() {
        return new LedgerNotice(has("voidThrough") ? number("voidThrough") : 0, values.getOrDefault("receipt", ""));
    }

    String text(String name) {
        String value = values.get(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " must be present, as a string");
        }
        return value;
    }

    String address() {
        if (!Peer.ADDRESS.matcher(text("address")).matches()) {
            throw new IllegalArgumentException("address must be an IP address and a port");
        }
        return text("address");
    }

    boolean flag(String name) {
        return switch (text(name)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(name + " must be true or false");
        };
    }

    long number(String name) {
        return number(name, Long.MAX_VALUE);
    }

    int small(String name) {
        return (int) number(name, Integer.MAX_VALUE);
    }

    private long number(String name, long max) {
        String text = text(name);
        if (!NUMBER.matcher(text).matches() || Long.compareUnsigned(Long.parseUnsignedLong(text), max) > 0) {
            throw new IllegalArgumentException(name + " must be a whole number from 0 to " + max);
        }
        return Long.parseLong(text);
    }
}
