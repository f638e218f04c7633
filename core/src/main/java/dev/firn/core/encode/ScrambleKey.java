package dev.firn.core.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.settings.Encoding;
import dev.firn.core.store.Secrets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Selects one permutation of the numbers from {@code min} to {@code max}.
 *
 * @param aesHex an AES-256 key
 */
public record ScrambleKey(String aesHex, long min, long max) {
    private static final int MIN_SECRET_CHARS = 16;
    private static final int FINGERPRINT_DIGITS = 16;

    /** Keeps the AES key apart from the fingerprint, which is public. */
    private static final String KEY_LABEL = "firn-scramble-1:";

    public ScrambleKey {
        if (!aesHex.matches("[0-9a-f]{64}") || min < 1 || max < min) {
            throw new IllegalArgumentException(
                    "a scrambling key is 64 hexadecimal digits, for a range of positive IDs");
        }
    }

    public static ScrambleKey derive(String secret, long min, long max) {
        return new ScrambleKey(sha256(KEY_LABEL + secret), min, max);
    }

    public static String fingerprint(String secret) {
        return "sha256:" + sha256(secret).substring(0, FINGERPRINT_DIGITS);
    }

    static ScrambleKey fetch(ResourceKey resource, Encoding.Scramble scramble, long max, Secrets secrets) {
        // An editor adds a line break, and a shell drops it.
        String secret = secrets.read(resource.namespace(), scramble.secretName(), scramble.secretKey())
                .strip();
        String where =
                "Key %s of Secret %s/%s".formatted(scramble.secretKey(), resource.namespace(), scramble.secretName());
        if (secret.length() < MIN_SECRET_CHARS) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "%s is too short to scramble with. Use %d or more characters, such as those of openssl rand -hex 32."
                            .formatted(where, MIN_SECRET_CHARS)));
        }
        if (!fingerprint(secret).equals(scramble.fingerprint())) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "%s has the fingerprint %s, but spec.encoding.scramble.fingerprint of %s is %s. If IDs were issued, put their key back, since another would repeat them. Otherwise correct the fingerprint."
                            .formatted(where, fingerprint(secret), resource, scramble.fingerprint())));
        }
        return derive(secret, scramble.min(), max);
    }

    /** Never the key, so that no log can hold it. */
    @Override
    public String toString() {
        return "ScrambleKey[" + min + " to " + max + "]";
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }
}
