package dev.firn.sidecar.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Shards;
import java.io.ObjectStreamConstants;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** A Redis command: one or more words, and the bytes that they came as. */
final class Command {
    private final List<byte[]> words;
    private final byte[] encoded;

    Command(List<byte[]> words, byte[] encoded) {
        this.words = words;
        this.encoded = encoded;
    }

    byte[] encoded() {
        return encoded;
    }

    int size() {
        return words.size();
    }

    byte[] bytes(int index) {
        return words.get(index);
    }

    String text(int index) {
        return new String(words.get(index), UTF_8);
    }

    /**
     * The key, which is a name to draw under. Throws {@link RefusedException} for one that RedisTemplate wrote as a
     * Java object.
     */
    String name() {
        byte[] key = words.get(1);
        if (key.length >= Short.BYTES && ByteBuffer.wrap(key).getShort() == ObjectStreamConstants.STREAM_MAGIC) {
            throw badRequest(
                    "The key is a serialized Java object, as RedisTemplate writes it by default. Use StringRedisTemplate, or call setKeySerializer(RedisSerializer.string()).");
        }
        return text(1);
    }

    /** The word at this index in upper case, or empty text if the command is shorter. */
    String keyword(int index) {
        return index < size() ? text(index).toUpperCase(Locale.ROOT) : "";
    }

    /** Throws {@link RefusedException} unless it has as many words as the usage. */
    void requireForm(String usage) {
        if (size() != wordsIn(usage)) {
            throw badRequest("%s has the wrong number of arguments. Use %s.".formatted(keyword(0), usage));
        }
    }

    /**
     * Works as {@link #requireForm}, but also accepts {@code SHARD number} after the usage's words, and returns that
     * number.
     */
    OptionalLong requireFormAndReadShard(String usage) {
        int at = wordsIn(usage);
        if (!keyword(at).equals("SHARD")) {
            requireForm(usage);
            return OptionalLong.empty();
        }
        requireForm(usage + " SHARD number");
        OptionalLong shard = Shards.parse(text(at + 1));
        if (shard.isEmpty()) {
            throw badRequest("The shard is \"%s\". Give %s.".formatted(text(at + 1), Shards.REMEDY));
        }
        return shard;
    }

    private static int wordsIn(String usage) {
        return (int) usage.chars().filter(letter -> letter == ' ').count() + 1;
    }

    static RefusedException badRequest(String detail) {
        return new RefusedException(Reason.BadRequest.because(detail));
    }
}
