package dev.firn.client;

/** Adds the forms that depend on the resource. It is a base class and no wrapper, so that {@link #nextLong} takes no extra call. */
abstract class EncodedIds implements Ids {
    private final Encoder encoder;

    EncodedIds(Encoder encoder) {
        this.encoder = encoder;
    }

    @Override
    public final String nextString() {
        return encoder.nextString(this);
    }

    @Override
    public final int nextInt() {
        return encoder.nextInt(this);
    }
}
