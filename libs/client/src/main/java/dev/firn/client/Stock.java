package dev.firn.client;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The IDs that no lane has taken yet, in the order of issue. Each leaves at most once. Not thread-safe. */
final class Stock {
    record Lot(Run run, Freshness freshness) {}

    /** A caller who draws in bursts loses the reserve after each, so it is kept to this share of the burst. */
    private static final int SHARE_OF_TAKEN = 16;

    private final Deque<Lot> lots = new ArrayDeque<>();
    private long size;
    private boolean hasLostPoolIds;
    private long takenSinceLoss;

    long size() {
        return size;
    }

    /** The most IDs that are worth fetching ahead. It has no limit until some of a pool's have gone stale. */
    long maxReserve() {
        return hasLostPoolIds ? takenSinceLoss / SHARE_OF_TAKEN : Long.MAX_VALUE;
    }

    void add(Batch batch) {
        for (Run run : batch.runs()) {
            lots.add(new Lot(run, batch.freshness()));
            size += run.count();
        }
    }

    /** The first IDs that are fresh at that time, or null if there are none. Stale ones are dropped. */
    @Nullable
    Lot take(int maxCount, long atNs) {
        while (!lots.isEmpty() && !lots.element().freshness.holdsAt(atNs)) {
            Lot stale = lots.remove();
            size -= stale.run.count();
            hasLostPoolIds |= !stale.freshness.tellsTime();
            takenSinceLoss = 0;
        }
        Lot lot = lots.poll();
        if (lot == null) {
            return null;
        }
        if (lot.run.count() > maxCount) {
            lots.addFirst(new Lot(lot.run.after(maxCount), lot.freshness));
            lot = new Lot(lot.run.head(maxCount), lot.freshness);
        }
        size -= lot.run.count();
        takenSinceLoss += lot.run.count();
        return lot;
    }
}
