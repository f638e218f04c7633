package dev.firn.core.protocol;

/** Consecutive IDs, both ends included, so that the last may be {@code Long.MAX_VALUE}. */
public record Range(long first, long last) {
    public Range {
        if (first < 1 || last < first) {
            throw new IllegalArgumentException(first + " to " + last + " is not a range of positive IDs");
        }
    }

    public long size() {
        return last - first + 1;
    }
}
