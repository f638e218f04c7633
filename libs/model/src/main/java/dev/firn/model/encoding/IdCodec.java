package dev.firn.model.encoding;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns raw IDs into public ones, and back: it scrambles the number if there is a key, and writes it in the
 * {@link TextForm}. Thread-safe.
 */
public final class IdCodec {
    private final PublicForm form;
    private final TextCodec text;
    private final boolean isNumber;
    private final @Nullable Ff1Permutation permutation;

    public IdCodec(PublicForm form) {
        this.form = form;
        this.text = new TextCodec(form.text());
        this.isNumber = form.text().equals(TextForm.PLAIN);
        this.permutation = form.scramble().map(Ff1Permutation::new).orElse(null);
    }

    public PublicForm form() {
        return form;
    }

    /** Whether a public ID is a plain decimal number, as some protocols need. A padded one is text. */
    public boolean isNumber() {
        return isNumber;
    }

    /** Whether the raw ID can be encoded, which is true of every ID that the resource issues. */
    public boolean covers(long raw) {
        return permutation == null ? text.covers(raw) : permutation.covers(raw);
    }

    /** Returns the number that the public ID spells, which is the raw ID itself if there is no key. */
    public long scramble(long raw) {
        return permutation == null ? raw : permutation.forward(raw);
    }

    public String encode(long raw) {
        return isNumber ? Long.toString(scramble(raw)) : text.write(scramble(raw));
    }

    /** Returns the raw ID, or empty if no public ID looks like this text. */
    public OptionalLong decode(String publicId) {
        OptionalLong number = text.read(publicId);
        if (number.isEmpty() || !covers(number.getAsLong())) {
            return OptionalLong.empty();
        }
        return permutation == null ? number : OptionalLong.of(permutation.backward(number.getAsLong()));
    }
}
