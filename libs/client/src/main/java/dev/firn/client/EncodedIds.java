package dev.firn.client;

import java.util.List;

/**
 * Adds {@link #nextString}, {@link #nextInt} and {@link #forShard}, which depend on the resource's settings. It is a base class rather
 * than a wrapper, so that {@link #nextLong} costs no extra call.
 */
abstract class EncodedIds implements Ids {
    private final IdEncoder encoder;

    EncodedIds(IdEncoder encoder) {
        this.encoder = encoder;
    }

    @Override
    public final String nextString() {
        return encoder.nextString(this);
    }

    @Override
    public final List<String> nextStrings(int count) {
        return encoder.nextStrings(this, count);
    }

    @Override
    public final int nextInt() {
        return encoder.nextInt(this);
    }

    @Override
    public final Ids forShard(long shard) {
        return encoder.forShard(shard);
    }
}
