package dev.firn.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Hands out the IDs of one run, each at most once, with no lock. */
final class Cursor {
    /** In place of an ID, since those are positive. */
    static final long NONE = 0;

    /**
     * Reading the clock for every ID would hold a thread below the rate of wide layouts. So in a run this long, which
     * the default layout never yields, only one ID in 16 is checked, and a timer ends the run for a caller who stops.
     */
    static final int MIN_SAMPLED_COUNT = 16_384;

    private static final int SAMPLE_MASK = 15;

    /** Beyond every count, and so far from overflow that failed draws never wrap it. */
    private static final long ENDED = 1L << 32;

    /** The next index lies amid this many unused longs on each side, so that threads contend for nothing else. */
    private static final int PADDING = 8;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    private final long first;
    private final long stride;
    private final int count;
    private final boolean expires;
    private final int sampleMask;
    private final Freshness freshness;
    private final Time time;
    private final long[] nextIndex = new long[2 * PADDING + 1];

    private Cursor(Run run, Freshness freshness, Time time) {
        this.first = run.first();
        this.stride = run.stride();
        this.count = run.count();
        this.expires = freshness.expires();
        this.sampleMask = expires && count >= MIN_SAMPLED_COUNT ? SAMPLE_MASK : 0;
        this.freshness = freshness;
        this.time = time;
    }

    static Cursor over(Run run, Freshness freshness, Time time) {
        Cursor cursor = new Cursor(run, freshness, time);
        if (cursor.sampleMask != 0) {
            time.runAt(freshness.untilNs(), cursor::end);
        }
        return cursor;
    }

    static Cursor ended(Time time) {
        Cursor cursor = new Cursor(new Run(1, 1, 1), Freshness.FOREVER, time);
        cursor.end();
        return cursor;
    }

    /** The next ID, or {@link #NONE} if the run is used up or stale. */
    long next() {
        long index = takeIndex();
        if (index >= count || (expires && (index & sampleMask) == 0 && !freshness.holdsAt(time.nowNs()))) {
            return NONE;
        }
        return first + index * stride;
    }

    /** The same, for a call that began at the given time. */
    long nextFor(long calledAtNs) {
        if (!freshness.holdsAt(calledAtNs)) {
            return NONE;
        }
        long index = takeIndex();
        return index < count ? first + index * stride : NONE;
    }

    /** Hands out no more. Returns how many were drawn, or 0 if it had already been ended. */
    int end() {
        long index = (long) LONGS.getAndSet(nextIndex, PADDING, ENDED);
        return index >= ENDED ? 0 : (int) Math.min(index, count);
    }

    private long takeIndex() {
        return (long) LONGS.getAndAdd(nextIndex, PADDING, 1L);
    }
}
