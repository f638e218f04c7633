package dev.firn.granter;

import dev.firn.granter.store.Secrets;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Settings;

/** Builds a resource's {@link PublicForm} from its settings and from the Secret that holds its scrambling key. */
public final class PublicForms {
    private static final int MIN_SECRET_CHARS = 16;

    private PublicForms() {}

    /**
     * Reads the scrambling key, if the settings name one.
     *
     * @throws RefusedException if the key cannot be read, or is not the one whose fingerprint the spec gives
     */
    public static PublicForm resolve(ResourceKey resource, Settings settings, Secrets secrets) {
        EncodingSettings encoding = settings.common().encoding();
        return new PublicForm(
                settings.textForm(),
                encoding.scramble().map(scramble -> readKey(resource, scramble, settings.maxId(), secrets)));
    }

    private static ScrambleKey readKey(
            ResourceKey resource, EncodingSettings.Scramble scramble, long max, Secrets secrets) {
        // An editor adds a line break that a shell drops, so white space around the key does not count.
        String secret = secrets.read(resource.namespace(), scramble.secretName(), scramble.secretKey())
                .strip();
        String where =
                "Key %s of Secret %s/%s".formatted(scramble.secretKey(), resource.namespace(), scramble.secretName());
        if (secret.length() < MIN_SECRET_CHARS) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "%s is too short to scramble with. Use %d or more characters, such as those of openssl rand -hex 32."
                            .formatted(where, MIN_SECRET_CHARS)));
        }
        if (!ScrambleKey.fingerprint(secret).equals(scramble.fingerprint())) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "%s has the fingerprint %s, but spec.encoding.scramble.fingerprint of %s is %s. If IDs were issued, put their key back, since another would repeat them. Otherwise correct the fingerprint."
                            .formatted(where, ScrambleKey.fingerprint(secret), resource, scramble.fingerprint())));
        }
        return ScrambleKey.derive(secret, scramble.min(), max);
    }
}
