package dev.firn.granter.store;

import dev.firn.model.settings.PoolSettings;
import java.time.Instant;

/**
 * A pool's counter and its rate limit. The limit is a line that starts at {@code (limitAtMs, limit)} and rises by
 * {@code maxRate} each second. No grant passes the line, and no later ledger has a higher one. So any copy of the
 * ledger, however old, bounds all that has been granted since: at 10,000 a second, a copy from an hour ago is at most
 * 36 million behind its own limit.
 *
 * <p>The room between the counter and the line is the pool's credit.
 *
 * @param counter the last ID that was reserved, or skipped by a recovery
 * @param limit where the line stood at {@code limitAtMs}. It is below the counter for a while after a recovery
 */
public record RangeAllocation(PoolSettings settings, long counter, long limit, long limitAtMs) implements Allocation {
    /** The time at which the line of a pool without a {@code start} is at zero. */
    public static final long ORIGIN_MS = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    private static final long MIN_EXCESS_SECONDS = 300;

    /** The line that a pool without a {@code start} never passes, whatever has become of its ledger. */
    public static long dateLineAt(PoolSettings settings, long timeMs) {
        return earnedSinceOrigin(timeMs, settings.maxRate());
    }

    /** A pool whose next ID is {@code start}, with an hour's worth of credit. */
    public static RangeAllocation startingAt(PoolSettings settings, long start, long atMs) {
        return new RangeAllocation(settings, start - 1, anHourAbove(start - 1, settings), atMs);
    }

    /** The highest limit that may be used from this counter: a pool saves at most an hour's worth of credit. */
    public static long anHourAbove(long counter, PoolSettings settings) {
        return saturatedAdd(counter, settings.maxRate() * 3_600);
    }

    public long lineAt(long timeMs) {
        return saturatedAdd(limit, earnedUntil(timeMs));
    }

    /**
     * Moves the limit along the line, dropping any {@link #excessCredit}. What is dropped does not depend on the
     * time, so that racing writers agree on the new line whichever of them a restore lets through.
     */
    @Override
    public RangeAllocation accrue(long nowMs) {
        return new RangeAllocation(
                settings,
                counter,
                saturatedAdd(limit - excessCredit(), earnedUntil(nowMs)),
                Math.max(limitAtMs, nowMs));
    }

    /** How many IDs the rate limit lets through now. */
    public long credit() {
        return Math.max(0, usableLimit() - counter);
    }

    /**
     * The credit beyond an hour's worth, once there is enough to drop. A pool that recovers from a ledger with such an
     * excess must wait it out, so it is dropped seldom, and by a write that follows at once.
     */
    public long excessCredit() {
        long excess = limit - usableLimit();
        return excess >= settings.maxRate() * MIN_EXCESS_SECONDS ? excess : 0;
    }

    /** How many IDs remain up to {@code max}. */
    public long left() {
        return Math.max(0, settings.max() - counter);
    }

    /** The share of the IDs from {@code start} to {@code max} that is used, from 0 to 1. */
    public double usedShare() {
        double size = (double) (settings.max() - settings.start().orElse(1)) + 1;
        return Math.max(0, (size - left()) / size);
    }

    /** Whether this cluster has no ID left up to {@code max}. */
    public boolean isSpent() {
        return settings.common().cluster().idsBetween(counter, settings.max()) == 0;
    }

    public RangeAllocation advanceTo(long last) {
        return new RangeAllocation(settings, last, limit, limitAtMs);
    }

    /** Passes IDs that others drew from a shared row. They cost no credit, so such a pool's line bounds nothing. */
    public RangeAllocation skipTo(long last) {
        return new RangeAllocation(settings, last, saturatedAdd(limit, last - counter), limitAtMs);
    }

    @Override
    public long highWaterMark() {
        return counter;
    }

    @Override
    public long lowWaterMark() {
        return counter;
    }

    private long usableLimit() {
        return Math.min(limit, anHourAbove(counter, settings));
    }

    private long earnedUntil(long timeMs) {
        return earnedBetween(limitAtMs, timeMs, settings.maxRate());
    }

    /**
     * The credit earned in this span. It is a difference of absolute positions, so that frequent writes lose nothing to
     * rounding.
     */
    static long earnedBetween(long fromMs, long untilMs, long perSecond) {
        return Math.max(0, earnedSinceOrigin(untilMs, perSecond) - earnedSinceOrigin(fromMs, perSecond));
    }

    private static long earnedSinceOrigin(long timeMs, long perSecond) {
        long elapsedMs = Math.max(0, timeMs - ORIGIN_MS);
        return perSecond > 0 && elapsedMs / 1_000 >= Long.MAX_VALUE / perSecond
                ? Long.MAX_VALUE
                : perSecond * (elapsedMs / 1_000) + perSecond * (elapsedMs % 1_000) / 1_000;
    }

    static long saturatedAdd(long a, long b) {
        return a > Long.MAX_VALUE - b ? Long.MAX_VALUE : a + b;
    }
}
