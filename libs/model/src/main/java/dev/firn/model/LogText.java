package dev.firn.model;

import java.util.regex.Pattern;

/** Shortens untrusted text and replaces its control characters, so that it is safe in a log line. */
public final class LogText {
    private static final int MAX_CHARS = 2_000;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private LogText() {}

    public static String oneLine(String text) {
        String head = text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
        return UNPRINTABLE.matcher(head).replaceAll("?");
    }
}
