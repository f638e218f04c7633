package dev.firn.client;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Queues the fetched runs that no {@link IdSequence} has taken yet, in the order of issue. Each ID leaves the queue at
 * most once. It is not thread-safe.
 */
final class RunQueue {
    record Entry(Run run, Expiry expiry) {}

    /**
     * A caller that draws in bursts lets the prefetched IDs expire after each burst, so they are limited to 1/16 of the
     * burst.
     */
    private static final int BURST_TO_PREFETCH_RATIO = 16;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private long size;
    private boolean hasExpiredPoolIds;
    private long takenSinceExpiry;
    private volatile boolean isGloballyOrdered;

    long size() {
        return size;
    }

    /**
     * Returns the most IDs that are worth prefetching. There is no limit until some of a pool's IDs have expired
     * unused.
     */
    long maxPrefetch() {
        if (isGloballyOrdered) {
            return 0;
        }
        return hasExpiredPoolIds ? takenSinceExpiry / BURST_TO_PREFETCH_RATIO : Long.MAX_VALUE;
    }

    /** Whether the last batch was of a pool with {@code ordering: Global}. Any thread may ask. */
    boolean isGloballyOrdered() {
        return isGloballyOrdered;
    }

    void clear() {
        entries.clear();
        size = 0;
    }

    void add(Batch batch) {
        isGloballyOrdered = batch.expiry().kind() == Expiry.Kind.GLOBAL_ORDER;
        for (Run run : batch.runs()) {
            entries.add(new Entry(run, batch.expiry()));
            size += run.count();
        }
    }

    /**
     * Drops the runs that have expired at that time, and takes up to {@code maxCount} IDs of the next. Returns null if
     * none is left.
     */
    @Nullable
    Entry take(int maxCount, long atNs) {
        while (!entries.isEmpty() && !entries.element().expiry.isValidAt(atNs)) {
            Entry expired = entries.remove();
            size -= expired.run.count();
            hasExpiredPoolIds |= !expired.expiry.isSnowflake();
            takenSinceExpiry = 0;
        }
        Entry entry = entries.poll();
        if (entry == null) {
            return null;
        }
        if (entry.run.count() > maxCount) {
            entries.addFirst(new Entry(entry.run.after(maxCount), entry.expiry));
            entry = new Entry(entry.run.head(maxCount), entry.expiry);
        }
        size -= entry.run.count();
        takenSinceExpiry += entry.run.count();
        return entry;
    }
}
