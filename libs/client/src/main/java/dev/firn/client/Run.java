package dev.firn.client;

/**
 * The IDs {@code first + i * stride}, for {@code i} from 0 to {@code count - 1}. There is at least one, and all are
 * positive. It is public only for {@code firn-embedded}, and may change in any release.
 */
public record Run(long first, int count, long stride) {
    public Run {
        if (first < 1 || count < 1 || stride < 1 || count - 1 > (Long.MAX_VALUE - first) / stride) {
            throw new IllegalArgumentException(
                    "%d IDs from %d in steps of %d are not a run of positive longs".formatted(count, first, stride));
        }
    }

    long last() {
        return first + (count - 1) * stride;
    }

    Run head(int size) {
        return new Run(first, size, stride);
    }

    Run after(int size) {
        return new Run(first + size * stride, count - size, stride);
    }
}
