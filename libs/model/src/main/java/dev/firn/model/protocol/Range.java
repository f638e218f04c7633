package dev.firn.model.protocol;

/** The IDs {@code first + i * stride}, both ends included, so that the last may be {@code Long.MAX_VALUE}. */
public record Range(long first, long last, int stride) {
    public Range {
        if (first < 1 || last < first || stride < 1 || (last - first) % stride != 0) {
            throw new IllegalArgumentException(
                    "%d to %d by %d is not a range of positive IDs".formatted(first, last, stride));
        }
    }

    /** Creates a range of consecutive IDs. */
    public Range(long first, long last) {
        this(first, last, 1);
    }

    public long size() {
        return sizeAbove(0);
    }

    /** How many of its IDs are greater than this one. */
    public long sizeAbove(long id) {
        return id >= last ? 0 : (last - Math.max(first, id + 1)) / stride + 1;
    }
}
