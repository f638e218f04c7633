package dev.firn.issuer.queue;

import dev.firn.model.WaiterQueue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One resource's unanswered requests in order of arrival, and how long each may wait. */
final class WaitingRequests {
    /** The longest that a request waits, or that a pool's batch waits with no ID arriving. */
    private static final long MAX_WAIT_NS = TimeUnit.SECONDS.toNanos(5);

    private static final long MAX_BATCH_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    /**
     * After this long, later requests may pass the oldest. A usual wait for the next range is shorter, so it keeps the
     * order of arrival.
     */
    private static final long PASSABLE_AFTER_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MAX_REQUESTS = 2_048;

    private final WaiterQueue<IdRequest> requests = new WaiterQueue<>(IdRequest::count);
    private long drawnAtMonotonicNs;

    WaitingRequests(long monotonicNs) {
        this.drawnAtMonotonicNs = monotonicNs;
    }

    int size() {
        return requests.size();
    }

    boolean isEmpty() {
        return requests.isEmpty();
    }

    boolean isFull() {
        return requests.size() == MAX_REQUESTS;
    }

    long requestedIds() {
        return requests.wantedIds();
    }

    void add(IdRequest request) {
        requests.add(request);
    }

    void remove(IdRequest request) {
        requests.remove(request);
    }

    /** Removes the requests of callers that hung up, each of which would keep its closed connection in memory. */
    void removeThoseOfGoneCallers() {
        requests.removeIf(request -> request.caller().isGone());
    }

    /** Returns the oldest request, which must exist. */
    IdRequest oldest() {
        return requests.oldest();
    }

    List<IdRequest> all() {
        return requests.stream().toList();
    }

    boolean contains(IdRequest request) {
        return requests.stream().anyMatch(request::equals);
    }

    Optional<IdRequest> oldestOfAPeer() {
        return requests.stream()
                .filter(request -> request.fill() == IdRequest.Fill.FOR_PEER)
                .findFirst();
    }

    /** The oldest requests, as many as one batch can answer. */
    List<IdRequest> oldestInOneBatch() {
        List<IdRequest> oldest = new ArrayList<>();
        int room = Batch.MAX_IDS;
        for (Iterator<IdRequest> all = requests.stream().iterator(); all.hasNext(); ) {
            IdRequest request = all.next();
            room -= request.count();
            if (room < 0) {
                break;
            }
            oldest.add(request);
        }
        return oldest;
    }

    /** Whether later requests may be served before the oldest, which must exist. */
    boolean isOldestPassable(long monotonicNs) {
        return monotonicNs - oldest().arrivedAtMonotonicNs() >= PASSABLE_AFTER_NS;
    }

    /** Finds the oldest request that this many IDs would answer. */
    Optional<IdRequest> oldestWithin(int ids, boolean idsAreScarce) {
        return ids == 0
                ? Optional.empty()
                : requests.stream()
                        .filter(request -> request.neededIds(idsAreScarce) <= ids)
                        .findFirst();
    }

    void noteDrawn(long monotonicNs) {
        drawnAtMonotonicNs = monotonicNs;
    }

    /** Finds the request with the earliest deadline. There must be a request. */
    IdRequest dueFirst(boolean sharesDrawnIds) {
        return requests.stream()
                .reduce((due, other) ->
                        deadlineNs(other, sharesDrawnIds) - deadlineNs(due, sharesDrawnIds) < 0 ? other : due)
                .orElseThrow();
    }

    /**
     * The request's deadline, in monotonic time. Only a request for several IDs of a pool waits on while IDs keep
     * arriving.
     */
    long deadlineNs(IdRequest request, boolean sharesDrawnIds) {
        long progressNs = sharesDrawnIds && request.neededIds(true) > 1
                ? Math.max(0, drawnAtMonotonicNs - request.arrivedAtMonotonicNs())
                : 0;
        return request.arrivedAtMonotonicNs() + Math.min(progressNs + MAX_WAIT_NS, MAX_BATCH_WAIT_NS);
    }
}
