package dev.firn.sidecar.dispense;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One resource's unanswered orders in order of arrival, and how long each may wait. */
final class WaitingRequests {
    /** The longest that an order waits, or that a pool's batch waits with no ID arriving. */
    private static final long MAX_WAIT_NS = TimeUnit.SECONDS.toNanos(5);

    private static final long MAX_BATCH_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    /** An ordinary wait for the next range is shorter, so it keeps the order of arrival. */
    private static final long PASSABLE_AFTER_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MAX_ORDERS = 2_048;

    private final Deque<IdRequest> orders = new ArrayDeque<>();
    private long orderedIds;
    private long gatheredAtMonotonicNs;

    WaitingRequests(long monotonicNs) {
        this.gatheredAtMonotonicNs = monotonicNs;
    }

    int size() {
        return orders.size();
    }

    boolean isEmpty() {
        return orders.isEmpty();
    }

    boolean isFull() {
        return orders.size() == MAX_ORDERS;
    }

    long orderedIds() {
        return orderedIds;
    }

    void add(IdRequest order) {
        orders.add(order);
        orderedIds += order.count();
    }

    void remove(IdRequest order) {
        if (orders.remove(order)) {
            orderedIds -= order.count();
        }
    }

    /** Each such order would keep its closed connection in memory until it came to the front. */
    void removeThoseOfGoneCallers() {
        if (orders.removeIf(order -> order.caller().isGone())) {
            orderedIds = orders.stream().mapToLong(IdRequest::count).sum();
        }
    }

    /** There must be an order. */
    IdRequest oldest() {
        return orders.element();
    }

    /** Whether later orders may be served before the oldest. There must be an order. */
    boolean isOldestPassable(long monotonicNs) {
        return monotonicNs - oldest().arrivedAtMonotonicNs() >= PASSABLE_AFTER_NS;
    }

    /** The oldest order that this many IDs would answer. */
    Optional<IdRequest> oldestWithin(int ids, boolean idsAreScarce) {
        return ids == 0
                ? Optional.empty()
                : orders.stream()
                        .filter(order -> order.neededIds(idsAreScarce) <= ids)
                        .findFirst();
    }

    void noteGathered(long monotonicNs) {
        gatheredAtMonotonicNs = monotonicNs;
    }

    /** The order with the earliest deadline. There must be an order. */
    IdRequest dueFirst(boolean isPool) {
        IdRequest due = oldest();
        for (IdRequest order : orders) {
            if (deadlineNs(order, isPool) - deadlineNs(due, isPool) < 0) {
                due = order;
            }
        }
        return due;
    }

    /** In monotonic time. Only an order that needs several IDs of a pool waits on while IDs keep arriving. */
    long deadlineNs(IdRequest order, boolean isPool) {
        long progressNs = isPool && order.neededIds(true) > 1
                ? Math.max(0, gatheredAtMonotonicNs - order.arrivedAtMonotonicNs())
                : 0;
        return order.arrivedAtMonotonicNs() + Math.min(progressNs + MAX_WAIT_NS, MAX_BATCH_WAIT_NS);
    }
}
