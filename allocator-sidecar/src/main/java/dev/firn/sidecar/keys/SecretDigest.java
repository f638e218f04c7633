package dev.firn.sidecar.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The SHA-256 of a secret. Only digests are kept and compared, so no message can hold a secret, and the time that a
 * comparison takes says nothing about one.
 */
public record SecretDigest(long first, long second, long third, long fourth) {
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException inEveryJdk) {
            throw new IllegalStateException(inEveryJdk);
        }
    });

    static SecretDigest of(String secret) {
        ByteBuffer hash = ByteBuffer.wrap(SHA_256.get().digest(secret.getBytes(UTF_8)));
        return new SecretDigest(hash.getLong(), hash.getLong(), hash.getLong(), hash.getLong());
    }
}
