package dev.firn.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the IDs of one run after its first, each at most once, with no lock. A shared cursor counts by atomic
 * increment. An owned one serves only its owner, and so needs none.
 *
 * <p>Ending a cursor needs no word with its callers, since what is left of its run is never used. A call that misses
 * the end began before it, and so before any call returned an ID of a later cursor.
 */
final class Cursor {
    /** In place of an ID, since those are positive. */
    static final long NONE = 0;

    /** Only a very fast caller gets a run this long, and the default layout never yields one. */
    static final int LONG_RUN_IDS = 16_384;

    /**
     * Reading the clock for every ID would hold a thread below the rate of wide layouts. So in a long run one ID in 16
     * is checked, and a timer ends the run for a caller who stops. A pool's run is ended by the timer alone.
     */
    private static final int SAMPLE_MASK = 15;

    /** The next index lies amid this many unused longs on each side, so that threads contend for nothing else. */
    private static final int PADDING = 8;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    private final long first;
    private final long stride;
    private final int count;
    private final boolean readsClock;
    private final int sampleMask;
    private final Freshness freshness;
    private final Time time;
    private final @Nullable Thread owner;
    private final long[] nextIndex = new long[2 * PADDING + 1];
    private volatile boolean ended;

    private Cursor(Run run, Freshness freshness, Time time, @Nullable Thread owner) {
        this.first = run.first();
        this.stride = run.stride();
        this.count = run.count();
        this.readsClock = freshness.tellsTime();
        this.sampleMask = readsClock && count >= LONG_RUN_IDS ? SAMPLE_MASK : 0;
        this.freshness = freshness;
        this.time = time;
        this.owner = owner;
        this.nextIndex[PADDING] = 1;
    }

    static Cursor afterFirstOf(Run run, Freshness freshness, Time time, @Nullable Thread owner) {
        return new Cursor(run, freshness, time, owner);
    }

    static Cursor ended(Time time) {
        Cursor cursor = new Cursor(new Run(1, 1, 1), Freshness.ofPool(time.nowNs()), time, null);
        cursor.end();
        return cursor;
    }

    /** The next ID, or {@link #NONE} if the run is used up, stale or another thread's. */
    long next() {
        long index = takeIndex();
        if (index >= count || (readsClock && (index & sampleMask) == 0 && !freshness.holdsAt(time.nowNs()))) {
            return NONE;
        }
        return first + index * stride;
    }

    /** The same, for a call that began at the given time. */
    long nextFor(long calledAtNs) {
        long index = freshness.holdsAt(calledAtNs) ? takeIndex() : count;
        return index < count ? first + index * stride : NONE;
    }

    /** Whether it would serve stale IDs unless it is ended at {@link Freshness#untilNs}. */
    boolean needsTimer() {
        return count > 1 && (!readsClock || sampleMask != 0);
    }

    Freshness freshness() {
        return freshness;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOwnedByOtherThan(Thread thread) {
        return owner != null && owner != thread;
    }

    /** Serves no call that begins from now on. Returns about how many IDs were drawn, or 0 if it had already ended. */
    int end() {
        int drawn = ended ? 0 : (int) Math.min((long) LONGS.getOpaque(nextIndex, PADDING), count);
        ended = true;
        return drawn;
    }

    private long takeIndex() {
        if (ended || isOwnedByOtherThan(Thread.currentThread())) {
            return count;
        }
        return owner == null ? (long) LONGS.getAndAdd(nextIndex, PADDING, 1L) : nextIndex[PADDING]++;
    }
}
