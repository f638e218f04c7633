package dev.firn.client;

import dev.firn.model.encoding.PublicForm;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Draws one name's IDs as strings or as ints. */
final class Encoder {
    private static final IdForm PLAIN_FORM =
            new IdForm("The resource", PublicForm.PLAIN, false, Optional.empty(), OptionalLong.empty());

    static final Encoder PLAIN = new Encoder(() -> PLAIN_FORM, () -> {
        throw new IllegalStateException("A plain resource is not scrambled");
    });

    private final Supplier<IdForm> form;
    private final Ids ifScrambled;

    /** For a scrambled resource, {@code ifScrambled} yields the numbers that the form turns into public IDs. */
    Encoder(Supplier<IdForm> form, Ids ifScrambled) {
        this.form = form;
        this.ifScrambled = ifScrambled;
    }

    /** The form comes first, so that no ID goes stale while it is awaited. */
    String nextString(Ids raw) {
        IdForm known = form.get();
        return known.encode((known.scrambled() ? ifScrambled : raw).nextLong());
    }

    /** Each ID is checked too, since a pool's {@code max} may be unknown, or have been raised. */
    int nextInt(Ids raw) {
        IdForm known = form.get();
        requireInt(known, "may issue IDs up to", known.max().orElse(0));
        long id = raw.nextLong();
        requireInt(known, "issued the ID", id);
        return (int) id;
    }

    private static void requireInt(IdForm form, String finding, long number) {
        if (number > Integer.MAX_VALUE) {
            throw new FirnRefusedException(new Problem(
                    "TooWideForInt",
                    "%s %s %d, which an int cannot hold. Use Long, or a SegmentPool with a spec.start, and a spec.max of at most %d."
                            .formatted(form.name(), finding, number, Integer.MAX_VALUE)));
        }
    }
}
