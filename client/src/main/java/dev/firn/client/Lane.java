package dev.firn.client;

/**
 * A sequence of cursors, each above the last, so that IDs rise across all the threads that share the lane. Only
 * {@link #nextLong} may be called without the buffer's lock.
 */
final class Lane implements Ids {
    private final Buffer buffer;
    private final Time time;
    private final Demand demand;
    private volatile Cursor cursor;
    private long begunAtNs;

    Lane(Buffer buffer, Time time) {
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
    long nextFrom(Stock stock, Demand total, long calledAtNs) {
        long id = cursor.nextFor(calledAtNs);
        if (id != Cursor.NONE) {
            return id;
        }
        long nowNs = time.nowNs();
        int drawn = cursor.end();
        demand.add(drawn, begunAtNs, nowNs);
        total.add(drawn, begunAtNs, nowNs);

        // A lane takes only what it is likely to use, so that a slow thread strands few IDs.
        Stock.Lot lot = stock.take(Math.max(1, demand.recentIds(nowNs)), calledAtNs);
        if (lot == null) {
            return Cursor.NONE;
        }
        Cursor next = Cursor.over(lot.run(), lot.freshness(), time);
        id = next.nextFor(calledAtNs); // Before other threads can see it and use it up.
        begunAtNs = nowNs;
        cursor = next;
        return id;
    }

    void end() {
        cursor.end();
    }
}
