package dev.firn.client;

import dev.firn.model.DemandEstimator;

/**
 * Serves IDs that rise across all the threads that share it. It draws from one {@link RunCursor} at a time, and each
 * cursor is above the last. Only {@link #nextLong} may be called without the buffer's lock.
 */
final class IdSequence extends EncodedIds {
    /**
     * Limits the IDs that are lost to ownership. When another thread draws, the rest of an owned run is skipped. So a
     * run is owned only after the sequence has served this many times its size since the last such takeover, which
     * keeps the loss within 1%.
     */
    private static final long OWNERSHIP_FACTOR = 100;

    private final IdBuffer buffer;
    private final MonotonicClock clock;
    private final DemandEstimator demand;
    private volatile RunCursor cursor;
    private long cursorOpenedAtNs;
    private long drawnSinceTakeover;
    private boolean timerIsSet;

    IdSequence(IdBuffer buffer, MonotonicClock clock, IdEncoder encoder) {
        super(encoder);
        this.buffer = buffer;
        this.clock = clock;
        this.cursorOpenedAtNs = clock.nowNs();
        this.demand = new DemandEstimator(IdBuffer.DEMAND_WINDOW_NS, cursorOpenedAtNs);
        this.cursor = RunCursor.ended(clock);
    }

    @Override
    public long nextLong() {
        long id = cursor.next();
        return id != RunCursor.NONE ? id : buffer.draw(this, 1)[0];
    }

    /** Under global order nothing is prefetched, so the IDs are asked for together and not by a request each. */
    @Override
    public long[] nextLongs(int count) {
        long[] ids = new long[Batch.requireSize(count)];
        int drawn = 0;
        while (drawn < count && !buffer.isGloballyOrdered()) {
            ids[drawn++] = nextLong();
        }
        if (drawn < count) {
            System.arraycopy(buffer.draw(this, count - drawn), 0, ids, drawn, count - drawn);
        }
        return ids;
    }

    /**
     * Returns the next ID, and opens a new cursor if needed. Returns {@link RunCursor#NONE} if the queue has no valid
     * IDs left.
     */
    long nextFrom(RunQueue queue, DemandEstimator totalDemand, Thread caller, long calledAtNs) {
        long id = cursor.nextFor(calledAtNs);
        if (id != RunCursor.NONE) {
            return id;
        }
        long nowNs = clock.nowNs();
        int drawn = cursor.end();
        demand.add(drawn, cursorOpenedAtNs, nowNs);
        totalDemand.add(drawn, cursorOpenedAtNs, nowNs);
        drawnSinceTakeover = cursor.isOwnedByOtherThan(caller) ? 0 : drawnSinceTakeover + drawn;

        // A sequence takes only as many IDs as it is likely to use, so that a slow thread wastes few.
        // Under global order it takes one, since a later call could use none of the rest.
        int wanted = queue.isGloballyOrdered() ? 1 : Math.max(1, (int) demand.recentIds(nowNs));
        RunQueue.Entry entry = queue.take(wanted, calledAtNs);
        if (entry == null) {
            return RunCursor.NONE;
        }
        Run run = entry.run();
        boolean owned = run.count() >= RunCursor.LONG_RUN_IDS && drawnSinceTakeover >= OWNERSHIP_FACTOR * run.count();
        cursorOpenedAtNs = nowNs;
        RunCursor next = RunCursor.afterFirstOf(run, entry.expiry(), clock, owned ? caller : null);
        endOnExpiry(next, nowNs);
        cursor = next;
        return run.first();
    }

    void end() {
        cursor.end();
    }

    /**
     * Ends the cursor when it expires. One timer serves all of the sequence's cursors, since none expires before an
     * earlier one.
     */
    private void endOnExpiry(RunCursor watched, long nowNs) {
        if (!watched.needsTimer()) {
            return;
        }
        if (!watched.expiry().isValidAt(nowNs)) {
            watched.end();
        } else if (!timerIsSet) {
            timerIsSet = true;
            clock.runAt(watched.expiry().expiresAtNs(), () -> buffer.runLocked(this::onTimer));
        }
    }

    private void onTimer() {
        timerIsSet = false;
        endOnExpiry(cursor, clock.nowNs());
    }
}
