package dev.firn.model.protocol;

import dev.firn.model.LogText;
import dev.firn.model.encoding.Format;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rules for the shard of a request. A caller gives any number from 0 up, such as a user's ID. Negative numbers are
 * refused, since routers disagree about their remainders.
 */
public final class Shards {
    public static final String REMEDY = "a whole number from 0 to " + Long.MAX_VALUE;

    private Shards() {}

    /** Reads a shard, or returns empty if the text is not one. */
    public static OptionalLong parse(String text) {
        return Format.Decimal.read(text);
    }

    /** Reads the shard in an entity's property, which is a number or its digits, or throws {@link IllegalArgumentException}. */
    public static long of(String property, @Nullable Object value) {
        String text = String.valueOf(value);
        return parse(text)
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s gives the shard, and is %s. Before the entity is saved, set it to %s."
                                .formatted(property, LogText.oneLine(text), REMEDY)));
    }

    /** Refuses a request that lacks the shard which its resource needs, or gives one to a resource that has none. */
    public static Optional<Refusal> mismatch(Object resource, boolean hasShards, boolean isGiven) {
        return hasShards == isGiven
                ? Optional.empty()
                : Optional.of(hasShards ? missing(resource) : unexpected(resource));
    }

    public static Refusal unexpected(Object resource) {
        return Reason.BadRequest.because(
                resource
                        + " has no spec.layout.shardBits, so its IDs would not be in the shard. Give no shard, or draw from an IdGenerator that has shardBits.");
    }

    private static Refusal missing(Object resource) {
        return Reason.BadRequest.because(
                resource
                        + " has spec.layout.shardBits, and the request gives no shard. Add ?shard=N in HTTP, SHARD N in the Redis protocol, or forShard(N) in Java. Leaf's and Tinyid's paths and the Java client 0.1.0 cannot give one.");
    }
}
