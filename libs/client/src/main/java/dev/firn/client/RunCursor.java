package dev.firn.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the IDs of one run, each at most once and with no lock. This is the fast path of a draw. The run's first ID
 * is left out, since it goes to the caller that opened the cursor.
 *
 * <p>A shared cursor counts by atomic increment. An owned cursor serves only its owner's thread, and so uses a plain
 * increment.
 *
 * <p>A cursor can be ended without coordinating with its callers, since the rest of its run is never handed out
 * elsewhere. A call that does not see the end began before it, and so before any call returned an ID of a later cursor.
 * IDs therefore still rise.
 */
final class RunCursor {
    /** Returned when there is no ID. Real IDs are positive. */
    static final long NONE = 0;

    /**
     * The size from which a run may be owned, and its expiry is sampled. Only a very fast caller gets such a run, and
     * the default layout never yields one.
     */
    static final int LONG_RUN_IDS = 16_384;

    /**
     * In a long run of snowflakes, only one draw in 16 checks the expiry, since reading the clock for each would hold a
     * thread below the rate of wide layouts. A timer ends such a run if its caller stops. A pool's run is ended by the
     * timer alone.
     */
    private static final int SAMPLE_MASK = 15;

    /** The number of unused longs on each side of the next index. They keep other data off its cache line. */
    private static final int PADDING = 8;

    /** The pause of a thread that has met another, which comes to about a microsecond. */
    private static final int CONTENTION_SPINS = 48;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    private final long first;
    private final long stride;
    private final int count;
    private final boolean readsClock;
    private final int sampleMask;
    private final Expiry expiry;
    private final MonotonicClock clock;
    private final @Nullable Thread owner;
    private final long[] nextIndex = new long[2 * PADDING + 1];
    private volatile boolean ended;

    private RunCursor(Run run, Expiry expiry, MonotonicClock clock, @Nullable Thread owner) {
        this.first = run.first();
        this.stride = run.stride();
        this.count = run.count();
        this.readsClock = expiry.isSnowflake();
        this.sampleMask = readsClock && count >= LONG_RUN_IDS ? SAMPLE_MASK : 0;
        this.expiry = expiry;
        this.clock = clock;
        this.owner = owner;
        this.nextIndex[PADDING] = 1;
    }

    static RunCursor afterFirstOf(Run run, Expiry expiry, MonotonicClock clock, @Nullable Thread owner) {
        return new RunCursor(run, expiry, clock, owner);
    }

    static RunCursor ended(MonotonicClock clock) {
        RunCursor cursor = new RunCursor(new Run(1, 1, 1), Expiry.ofPool(clock.nowNs()), clock, null);
        cursor.end();
        return cursor;
    }

    /** Returns the next ID, or {@link #NONE} if the run is used up, has expired or is owned by another thread. */
    long next() {
        long index = takeIndex();
        if (index >= count || (readsClock && (index & sampleMask) == 0 && !expiry.isValidAt(clock.nowNs()))) {
            return NONE;
        }
        return first + index * stride;
    }

    /** Works as {@link #next}, but always checks the expiry, against the time at which the call began. */
    long nextFor(long calledAtNs) {
        long index = expiry.isValidAt(calledAtNs) ? takeIndex() : count;
        return index < count ? first + index * stride : NONE;
    }

    /** Whether this cursor would serve expired IDs unless a timer ends it at {@link Expiry#expiresAtNs}. */
    boolean needsTimer() {
        return count > 1 && (!readsClock || sampleMask != 0);
    }

    Expiry expiry() {
        return expiry;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOwnedByOtherThan(Thread thread) {
        return owner != null && owner != thread;
    }

    /**
     * Stops serving calls that begin from now on. Returns roughly how many IDs were drawn, or 0 if the cursor had
     * already ended.
     */
    int end() {
        int drawn = ended ? 0 : (int) Math.min((long) LONGS.getOpaque(nextIndex, PADDING), count);
        ended = true;
        return drawn;
    }

    private long takeIndex() {
        if (ended || isOwnedByOtherThan(Thread.currentThread())) {
            return count;
        }
        if (owner != null) {
            return nextIndex[PADDING]++;
        }
        long index = (long) LONGS.getOpaque(nextIndex, PADDING);
        return LONGS.compareAndSet(nextIndex, PADDING, index, index + 1) ? index : takeContendedIndex();
    }

    /**
     * Pauses before an increment that cannot fail. Threads that take turns move the index between their cores for every ID. While
     * this one pauses, the other draws many from its own cache.
     */
    private long takeContendedIndex() {
        for (int spins = 0; spins < CONTENTION_SPINS; spins++) {
            Thread.onSpinWait();
        }
        return (long) LONGS.getAndAdd(nextIndex, PADDING, 1L);
    }
}
