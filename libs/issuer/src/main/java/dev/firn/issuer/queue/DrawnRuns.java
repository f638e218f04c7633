package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.DrawResult;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The IDs that have been drawn from a resource's allocator and have reached no caller yet, in rising order. They are
 * below all that the allocator still holds, so they must be served first. There are at most {@link Batch#MAX_IDS},
 * since no more are drawn than one request needs.
 *
 * <p>Half of all that is drawn is spare: later requests may take it while the oldest waits. So a large request cannot
 * starve small ones, and small ones cannot starve it.
 */
final class DrawnRuns {
    private final Deque<DrawResult.Run> runs = new ArrayDeque<>();
    private int size;

    /** Twice the number of spare IDs, so that runs of one ID add up too. */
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

    /** Adds a run, which must be above every run that is here. One that continues the last is joined to it. */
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

    /** As {@link #take}, for a request that is not the oldest. There must be a spare ID. */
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
