package dev.firn.client;

/**
 * A sequence of cursors, each above the last, so that IDs rise across all the threads that share the lane. Only
 * {@link #nextLong} may be called without the buffer's lock.
 */
final class Lane extends EncodedIds {
    /**
     * The rest of an owned run is skipped when another thread comes. So a run is owned only once the lane has given
     * this many times its size since that last happened, which keeps the loss within 1%.
     */
    private static final long OWNERSHIP_FACTOR = 100;

    private final Buffer buffer;
    private final Time time;
    private final Demand demand;
    private volatile Cursor cursor;
    private long begunAtNs;
    private long drawnSinceTakeover;
    private boolean timerIsSet;

    Lane(Buffer buffer, Time time, Encoder encoder) {
        super(encoder);
        this.buffer = buffer;
        this.time = time;
        this.begunAtNs = time.nowNs();
        this.demand = new Demand(begunAtNs);
        this.cursor = Cursor.ended(time);
    }

    @Override
    public long nextLong() {
        long id = cursor.next();
        return id != Cursor.NONE ? id : buffer.draw(this);
    }

    /** The next ID, from a new cursor if need be, or {@link Cursor#NONE} once the stock has no fresh one. */
    long nextFrom(Stock stock, Demand total, Thread caller, long calledAtNs) {
        long id = cursor.nextFor(calledAtNs);
        if (id != Cursor.NONE) {
            return id;
        }
        long nowNs = time.nowNs();
        int drawn = cursor.end();
        demand.add(drawn, begunAtNs, nowNs);
        total.add(drawn, begunAtNs, nowNs);
        drawnSinceTakeover = cursor.isOwnedByOtherThan(caller) ? 0 : drawnSinceTakeover + drawn;

        // A lane takes only what it is likely to use, so that a slow thread strands few IDs.
        Stock.Lot lot = stock.take(Math.max(1, demand.recentIds(nowNs)), calledAtNs);
        if (lot == null) {
            return Cursor.NONE;
        }
        Run run = lot.run();
        boolean owned = run.count() >= Cursor.LONG_RUN_IDS && drawnSinceTakeover >= OWNERSHIP_FACTOR * run.count();
        begunAtNs = nowNs;
        Cursor next = Cursor.afterFirstOf(run, lot.freshness(), time, owned ? caller : null);
        endWhenStale(next, nowNs);
        cursor = next;
        return run.first();
    }

    void end() {
        cursor.end();
    }

    /** One timer serves all of a lane's cursors, since each goes stale no sooner than the one before. */
    private void endWhenStale(Cursor watched, long nowNs) {
        if (!watched.needsTimer()) {
            return;
        }
        if (!watched.freshness().holdsAt(nowNs)) {
            watched.end();
        } else if (!timerIsSet) {
            timerIsSet = true;
            time.runAt(watched.freshness().untilNs(), () -> buffer.locked(this::onTimer));
        }
    }

    private void onTimer() {
        timerIsSet = false;
        endWhenStale(cursor, time.nowNs());
    }
}
