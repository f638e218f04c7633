package dev.firn.client;

import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Shards;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Draws one name's IDs as public strings or as ints, according to the resource's {@link IdForm}. */
final class IdEncoder {
    private static final IdForm PLAIN_FORM =
            new IdForm("The resource", new IdCodec(PublicForm.PLAIN), false, Optional.empty(), OptionalLong.empty());

    static final IdEncoder PLAIN = new IdEncoder(
            () -> PLAIN_FORM,
            () -> {
                throw new IllegalStateException("A plain resource is not scrambled");
            },
            shard -> {
                throw FirnException.of(Shards.unexpected(PLAIN_FORM.name()));
            });

    private final Supplier<IdForm> form;
    private final Supplier<Ids> ifScrambled;
    private final LongUnaryOperator nextInShard;

    /** For a scrambled resource, {@code ifScrambled} supplies the scrambled numbers that the form then formats. {@code nextInShard} draws a raw ID in the given shard. */
    IdEncoder(Supplier<IdForm> form, Supplier<Ids> ifScrambled, LongUnaryOperator nextInShard) {
        this.nextInShard = nextInShard;
        this.form = form;
        this.ifScrambled = ifScrambled;
    }

    Ids forShard(long shard) {
        if (shard < 0) {
            throw new IllegalArgumentException("The shard is %d. Give %s.".formatted(shard, Shards.REMEDY));
        }
        return new EncodedIds(this) {
            @Override
            public long nextLong() {
                return nextInShard.applyAsLong(shard);
            }
        };
    }

    /** Draws an ID in its public form. The form is looked up first, so that no drawn ID expires during that wait. */
    String nextString(Ids raw) {
        IdForm known = form.get();
        return known.codec().encode((known.scrambled() ? ifScrambled.get() : raw).nextLong());
    }

    List<String> nextStrings(Ids raw, int count) {
        Batch.requireSize(count);
        IdForm known = form.get();
        return LongStream.of((known.scrambled() ? ifScrambled.get() : raw).nextLongs(count))
                .mapToObj(known.codec()::encode)
                .toList();
    }

    /** Draws an ID that fits an int. It checks the ID as well as the pool's {@code max}, which may be unknown or have
     * been raised.
     */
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
