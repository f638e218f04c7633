package dev.firn.model.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Selects one permutation of the numbers from {@code min} to {@code max}.
 *
 * @param aesHex an AES-256 key
 */
public record ScrambleKey(String aesHex, long min, long max) {

    private static final int FINGERPRINT_DIGITS = 16;

    /** This label keeps the AES key apart from the fingerprint, which is public. It is part of a stored format. */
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

    /** Leaves the key out, so that no log can hold it. */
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
