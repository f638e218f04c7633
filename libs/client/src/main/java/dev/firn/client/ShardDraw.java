package dev.firn.client;

import dev.firn.model.settings.Layout;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Draws one name's IDs in shard 0, and moves each to its caller's shard. */
final class ShardDraw implements LongUnaryOperator {
    private record Source(Layout layout, Ids ofShardZero) {}

    private final IdConverter converter;
    private final Supplier<Ids> ofShardZero;

    /** The first draw looks this up, so that later ones need not. */
    private volatile @Nullable Source known;

    ShardDraw(IdConverter converter, Supplier<Ids> ofShardZero) {
        this.converter = converter;
        this.ofShardZero = ofShardZero;
    }

    @Override
    public long applyAsLong(long shard) {
        Source source = known;
        if (source == null) {
            source = new Source(converter.form().shardedLayout(), ofShardZero.get());
            known = source;
        }
        return source.layout.inShard(source.ofShardZero.nextLong(), shard);
    }
}
