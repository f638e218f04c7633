package dev.firn.issuer.pod;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads environment variables. A blank one counts as unset.
 *
 * @param failure makes the exception for a missing or bad variable, from a message that names it
 */
public record EnvironmentVariables(Map<String, String> values, Function<String, RuntimeException> failure) {
    public static final int MAX_PORT = 65_535;

    /** As {@link #optional}. {@code meaning} completes the sentence "set it to". */
    public <T> T required(String name, String meaning, Function<String, T> parser) {
        return optional(name, parser)
                .orElseThrow(() -> failure.apply(name + " is not set: set it to " + meaning + "."));
    }

    /** Reads a variable with a parser that throws {@link IllegalArgumentException} for a bad value. */
    public <T> Optional<T> optional(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(values.get(name))
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .map(parser);
        } catch (IllegalArgumentException bad) {
            throw failure.apply(name + " is not valid: " + bad.getMessage() + ".");
        }
    }

    public static boolean flag(String text) {
        require(text.equals("true") || text.equals("false"), text, "true or false");
        return text.equals("true");
    }

    public static int port(String text, int max) {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        require(port >= 1 && port <= max, text, "a port from 1 to " + max);
        return port;
    }

    /** Returns an IP address without brackets. A host name is refused, so nothing is looked up. */
    public static String ipAddress(String text) {
        String bare = text.replaceFirst("^\\[(.*)]$", "$1");
        // A URI accepts digits and dots as its host only if they are an IPv4 address, and brackets only around IPv6.
        String host = bare.contains(":") ? "[" + bare + "]" : bare;
        require(bare.matches("[0-9]+([.][0-9]+){3}|.*:.*") && isHost(host), text, "an IP address");
        return bare;
    }

    public static void require(boolean valid, String text, String expected) {
        if (!valid) {
            throw new IllegalArgumentException("\"" + text + "\" must be " + expected);
        }
    }

    private static boolean isHost(String host) {
        try {
            return host.equals(new URI("http://" + host).getHost());
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
