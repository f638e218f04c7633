package dev.firn.model.settings;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import java.util.Optional;

/** How a resource's IDs look in public. */
public record EncodingSettings(Format format, String prefix, Optional<Scramble> scramble) {

    public static final EncodingSettings PLAIN = new EncodingSettings(Format.Decimal, "", Optional.empty());

    /**
     * Which key scrambles the IDs. The key itself is in no ledger.
     *
     * @param fingerprint pins the key, since another would repeat public IDs
     * @param min the lowest number that IDs are scrambled to
     */
    public record Scramble(String secretName, String secretKey, String fingerprint, long min) {
        public static final String FINGERPRINT_SYNTAX = "^sha256:[0-9a-f]{16}$";

        public Scramble {
            InvalidSpecException.requireSecretName("spec.encoding.scramble.secretRef.name", secretName);
            InvalidSpecException.requireMatch(
                    "spec.encoding.scramble.secretRef.key",
                    secretKey,
                    InvalidSpecException.SECRET_KEY_SYNTAX,
                    "name one of the Secret's keys");
            InvalidSpecException.requireMatch(
                    "spec.encoding.scramble.fingerprint",
                    fingerprint,
                    FINGERPRINT_SYNTAX,
                    "write sha256: and the first 16 digits that printf %s \"$KEY\" | sha256sum prints");
            InvalidSpecException.requireWithin("spec.encoding.scramble.min", min, 1, Long.MAX_VALUE);
        }
    }

    public EncodingSettings {
        InvalidSpecException.requireMatch(
                "spec.encoding.prefix",
                prefix,
                PublicForm.PREFIX_SYNTAX,
                "use up to 32 letters, digits, hyphens and underscores");
    }

    /** Checks that every raw ID is among the numbers that are scrambled. */
    void requireScramblable(long lowestRawId) {
        scramble.ifPresent(
                it -> InvalidSpecException.requireWithin("spec.encoding.scramble.min", it.min, 1, lowestRawId));
    }
}
