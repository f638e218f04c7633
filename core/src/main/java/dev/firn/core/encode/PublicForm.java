package dev.firn.core.encode;

import dev.firn.core.ResourceKey;
import dev.firn.core.settings.Encoding;
import dev.firn.core.settings.Format;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Secrets;
import java.util.Optional;

/** All that it takes to turn a resource's raw IDs into public ones. Grants carry it, so only allowed pods get the key. */
public record PublicForm(Format format, String prefix, Optional<ScrambleKey> scramble) {
    public static final PublicForm PLAIN = new PublicForm(Format.Decimal, "", Optional.empty());

    public PublicForm {
        if (!prefix.matches(Encoding.PREFIX_SYNTAX)) {
            throw new IllegalArgumentException("prefix must match " + Encoding.PREFIX_SYNTAX);
        }
    }

    /**
     * Fetches the key, if the settings name one.
     *
     * @throws RefusedException if it cannot be read, or is not the one that the spec pins
     */
    public static PublicForm of(ResourceKey resource, Settings settings, Secrets secrets) {
        Encoding encoding = settings.common().encoding();
        return new PublicForm(
                encoding.format(),
                encoding.prefix(),
                encoding.scramble().map(scramble -> ScrambleKey.fetch(resource, scramble, settings.maxId(), secrets)));
    }

    /** Whether a public ID is a plain decimal number, as some protocols need. */
    public boolean isNumber() {
        return format == Format.Decimal && prefix.isEmpty();
    }
}
