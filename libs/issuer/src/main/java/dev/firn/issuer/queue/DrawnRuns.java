package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.DrawResult;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The IDs that have left a resource's supply and reached no caller yet, in rising order. They are below all that the
 * supply still holds, so they must be served first. There are at most {@link Batch#MAX_IDS}, since no more are gathered
 * than one order needs.
 *
 * <p>Half of all that is gathered is spare: later orders may take it while the oldest waits. So a large order cannot
 * starve small ones, nor they it.
 */
final class DrawnRuns {
    private final Deque<DrawResult.Run> runs = new ArrayDeque<>();
    private int size;

    /** Counted in halves, so that runs of one ID add up too. */
    private int spareHalves;

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    int spare() {
        return spareHalves / 2;
    }

    /** The run must be above every run that is here. One that continues the last is joined to it. */
    void add(DrawResult.Run run) {
        size += run.count();
        spareHalves += run.count();
        DrawResult.Run last = runs.peekLast();
        if (last != null && run.stride() == last.stride() && run.first() - last.last() == run.stride()) {
            runs.removeLast();
            runs.add(new DrawResult.Run(last.first(), last.count() + run.count(), run.stride()));
        } else {
            runs.add(run);
        }
    }

    /** Removes the lowest run, or its first {@code maxCount} IDs. There must be a run. */
    DrawResult.Run take(int maxCount) {
        DrawResult.Run run = runs.remove();
        if (run.count() > maxCount) {
            runs.addFirst(
                    new DrawResult.Run(run.first() + maxCount * run.stride(), run.count() - maxCount, run.stride()));
            run = new DrawResult.Run(run.first(), maxCount, run.stride());
        }
        size -= run.count();
        spareHalves = Math.min(spareHalves, 2 * size);
        return run;
    }

    /** As {@link #take}, for an order that is not the oldest. There must be a spare ID. */
    DrawResult.Run takeSpare(int maxCount) {
        int count = Math.min(Math.min(maxCount, spare()), runs.element().count());
        spareHalves -= 2 * count;
        return take(count);
    }

    /** Discards every ID up to and including this one. */
    void dropThrough(long id) {
        while (!runs.isEmpty() && runs.element().first() <= id) {
            DrawResult.Run run = runs.element();
            take((int) ((Math.min(id, run.last()) - run.first()) / run.stride() + 1));
        }
    }
}
