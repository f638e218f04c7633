package dev.firn.model;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Callers that wait for IDs, in order of arrival, and how many IDs they want in all. The issuer and the Java client
 * both size their next fetch by that total. Not thread-safe.
 */
public final class WaiterQueue<W> {
    private final Deque<W> waiters = new ArrayDeque<>();
    private final ToIntFunction<W> idsWantedBy;
    private long wantedIds;

    public WaiterQueue(ToIntFunction<W> idsWantedBy) {
        this.idsWantedBy = idsWantedBy;
    }

    public int size() {
        return waiters.size();
    }

    public boolean isEmpty() {
        return waiters.isEmpty();
    }

    public long wantedIds() {
        return wantedIds;
    }

    /** Returns the waiter that came first, which must exist. */
    public W oldest() {
        return waiters.element();
    }

    /** Returns the waiters, oldest first. */
    public Stream<W> stream() {
        return waiters.stream();
    }

    public void add(W waiter) {
        waiters.add(waiter);
        wantedIds += idsWantedBy.applyAsInt(waiter);
    }

    /** Does nothing if the waiter has left already. */
    public void remove(W waiter) {
        if (waiters.remove(waiter)) {
            wantedIds -= idsWantedBy.applyAsInt(waiter);
        }
    }

    /** Offers each waiter once, oldest first, and removes those that are done. The rest keep their order. */
    public void removeIf(Predicate<W> isDone) {
        for (int left = waiters.size(); left > 0; left--) {
            W waiter = waiters.remove();
            if (isDone.test(waiter)) {
                wantedIds -= idsWantedBy.applyAsInt(waiter);
            } else {
                waiters.add(waiter);
            }
        }
    }
}
