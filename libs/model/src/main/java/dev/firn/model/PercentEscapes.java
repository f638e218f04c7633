package dev.firn.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes characters as their UTF-8 bytes in the form %XX. Unlike in an HTML form, a plus sign is itself. */
public final class PercentEscapes {
    private static final HexFormat HEX = HexFormat.of().withPrefix("%").withUpperCase();
    private static final Pattern NOT_PLAIN = Pattern.compile("[^-_.:A-Za-z0-9]");
    private static final Pattern ESCAPES = Pattern.compile("(?:%[0-9A-Fa-f]{2})++");

    private PercentEscapes() {}

    /** Escapes enough that the result means nothing special in a URL, a shell, a variable or the pod's annotation. */
    public static String encode(String text) {
        return encode(text, NOT_PLAIN);
    }

    /** Escapes only what matches. The result decodes to the same text if that includes the percent sign. */
    public static String encode(String text, Pattern escaped) {
        return escaped.matcher(text)
                .replaceAll(match -> HEX.formatHex(match.group().getBytes(UTF_8)));
    }

    /**
     * Undoes the escapes. A percent sign that begins none stays. Bytes that are not UTF-8 become U+FFFD, which no name
     * holds.
     */
    public static String decode(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(new String(HEX.parseHex(match.group()), UTF_8)));
    }
}
