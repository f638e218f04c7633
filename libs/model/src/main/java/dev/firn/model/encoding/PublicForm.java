package dev.firn.model.encoding;

import java.util.Optional;

/**
 * All that it takes to turn a resource's raw IDs into public ones. It travels in grants, so only pods that may draw get
 * the scrambling key.
 */
public record PublicForm(Format format, String prefix, Optional<ScrambleKey> scramble) {
    public static final int MAX_PREFIX_CHARS = 32;

    /** A prefix has only characters that need no escape in a URL, in JSON or in a line of text. */
    public static final String PREFIX_SYNTAX = "^[-_A-Za-z0-9]{0," + MAX_PREFIX_CHARS + "}$";

    public static final PublicForm PLAIN = new PublicForm(Format.Decimal, "", Optional.empty());

    public PublicForm {
        if (!prefix.matches(PREFIX_SYNTAX)) {
            throw new IllegalArgumentException("prefix must match " + PREFIX_SYNTAX);
        }
    }

    /** Whether a public ID is a plain decimal number, as some protocols need. */
    public boolean isNumber() {
        return format == Format.Decimal && prefix.isEmpty();
    }
}
