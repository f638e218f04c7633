package dev.firn.model.encoding;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns raw IDs into public ones, and back. Not thread-safe. */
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

    /** True of every ID that the resource issues. */
    public boolean covers(long raw) {
        return permutation == null ? raw > 0 : permutation.covers(raw);
    }

    /** The number that the public ID spells. */
    public long scramble(long raw) {
        return permutation == null ? raw : permutation.forward(raw);
    }

    public String encode(long raw) {
        return form.prefix() + form.format().write(scramble(raw));
    }

    /** The raw ID, or empty if no ID looks like this. */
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
