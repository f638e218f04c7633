package dev.firn.model.encoding;

import java.util.Optional;

/**
 * All that it takes to turn a resource's raw IDs into public ones. It travels in grants, so only pods that may draw get
 * the scrambling key.
 */
public record PublicForm(TextForm text, Optional<ScrambleKey> scramble) {
    public static final PublicForm PLAIN = new PublicForm(TextForm.PLAIN, Optional.empty());

    /** Creates a form with no width, template or check character. */
    public PublicForm(Format format, String prefix, Optional<ScrambleKey> scramble) {
        this(TextForm.prefixed(format, prefix), scramble);
    }
}
