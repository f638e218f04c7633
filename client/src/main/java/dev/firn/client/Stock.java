package dev.firn.client;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The IDs that no lane has taken yet, in rising order. Each leaves at most once. Not thread-safe. */
final class Stock {
    record Lot(Run run, Freshness freshness) {}

    private final Deque<Lot> lots = new ArrayDeque<>();
    private long size;

    long size() {
        return size;
    }

    void add(Batch batch) {
        for (Run run : batch.runs()) {
            lots.add(new Lot(run, batch.freshness()));
            size += run.count();
        }
    }

    /** The lowest IDs that are fresh at that time, or null if there are none. Stale ones are dropped. */
    @Nullable
    Lot take(int maxCount, long atNs) {
        while (!lots.isEmpty() && !lots.element().freshness.holdsAt(atNs)) {
            size -= lots.remove().run.count();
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
        return lot;
    }
}
