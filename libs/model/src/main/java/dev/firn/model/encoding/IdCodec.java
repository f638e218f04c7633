package dev.firn.model.encoding;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns raw IDs into public ones, and back: it scrambles the number if there is a key, writes it in the {@link Format},
 * and adds the prefix. Not thread-safe.
 */
public final class IdCodec {
    private final PublicForm form;
    private final @Nullable Ff1Permutation permutation;

    public IdCodec(PublicForm form) {
        this.form = form;
        this.permutation = form.scramble().map(Ff1Permutation::new).orElse(null);
    }

    public PublicForm form() {
        return form;
    }

    /** Whether the raw ID can be encoded, which is true of every ID that the resource issues. */
    public boolean covers(long raw) {
        return permutation == null ? raw > 0 : permutation.covers(raw);
    }

    /** Returns the number that the public ID spells, which is the raw ID itself if there is no key. */
    public long scramble(long raw) {
        return permutation == null ? raw : permutation.forward(raw);
    }

    public String encode(long raw) {
        return form.prefix() + form.format().write(scramble(raw));
    }

    /** Returns the raw ID, or empty if no public ID looks like this text. */
    public OptionalLong decode(String text) {
        OptionalLong number = text.startsWith(form.prefix())
                ? form.format().read(text.substring(form.prefix().length()))
                : OptionalLong.empty();
        if (number.isEmpty() || !covers(number.getAsLong())) {
            return OptionalLong.empty();
        }
        return permutation == null ? number : OptionalLong.of(permutation.backward(number.getAsLong()));
    }
}
