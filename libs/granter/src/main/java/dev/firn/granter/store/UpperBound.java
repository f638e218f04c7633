package dev.firn.granter.store;

import dev.firn.model.settings.Durations;
import dev.firn.model.settings.PoolSettings;

/**
 * A rising line that no grant of a ledger passes, however long ago the line was read. Recovery goes on above it. It is
 * in IDs for a pool, and in Unix milliseconds for a generator.
 *
 * @param value how high the line is until {@code atMs}, after which it rises by {@code perSecond}
 */
public record UpperBound(long value, long atMs, long perSecond) {
    public static final UpperBound ZERO = new UpperBound(0, 0, 0);

    /** The line that this ledger keeps to until its settings are widened or its counter is made to skip. */
    public static UpperBound of(Ledger ledger, long clockMs) {
        long nowMs = ledger.timeAt(clockMs);
        long leadMs = nowMs - clockMs;
        if (ledger.allocation() instanceof WorkerAllocation workers) {
            long leaseMs = workers.settings().leaseDurationMs();
            long ceilingMs = Math.max(nowMs + leaseMs, workers.fenceMs());
            return new UpperBound(ceilingMs, ceilingMs - leaseMs - leadMs, Durations.SECOND_MS);
        }
        RangeAllocation ranges = (RangeAllocation) ledger.allocation();
        PoolSettings pool = ranges.settings();
        if (pool.sql().isPresent()) {
            return ZERO; // The row keeps the counter, and every range comes from above it.
        }
        long fromMs = Math.max(nowMs, ranges.limitAtMs());
        long line = pool.start().isPresent() ? ranges.lineAt(fromMs) : RangeAllocation.dateLineAt(pool, fromMs);
        return new UpperBound(line, fromMs - leadMs, pool.maxRate());
    }

    /** Throws {@link IllegalArgumentException} unless the text is what {@link #format} writes. */
    public static UpperBound parse(String text) {
        String[] parts = text.split(",", -1);
        if (parts.length != 3) {
            throw new IllegalArgumentException("\"" + text + "\" is not VALUE,TIME,RATE");
        }
        return new UpperBound(TextFields.number(parts[0]), TextFields.number(parts[1]), TextFields.number(parts[2]));
    }

    public String format() {
        return value + "," + atMs + "," + perSecond;
    }

    public long at(long timeMs) {
        return RangeAllocation.saturatedAdd(value, RangeAllocation.earnedBetween(atMs, timeMs, perSecond));
    }

    /** Whether the other line is nowhere above this one, from the time at which the other was read. */
    public boolean covers(UpperBound other) {
        long fromMs = Math.max(atMs, other.atMs);
        return perSecond >= other.perSecond && at(fromMs) >= other.at(fromMs);
    }

    /** A line that covers both. */
    public UpperBound max(UpperBound other) {
        long fromMs = Math.max(atMs, other.atMs);
        return covers(other)
                ? this
                : new UpperBound(Math.max(at(fromMs), other.at(fromMs)), fromMs, Math.max(perSecond, other.perSecond));
    }
}
