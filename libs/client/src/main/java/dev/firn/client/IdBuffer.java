package dev.firn.client;

import dev.firn.model.DemandEstimator;
import dev.firn.model.WaiterQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds one name's prefetched IDs, and the threads that wait for more. An {@link IdSequence} calls {@link #draw} when
 * its cursor is used up, and a {@link RefillTask} delivers new batches. If no IDs are left, callers wait and are served
 * in order of arrival, so that a busy thread starves no other.
 *
 * <p>Nothing blocks while holding the lock, and at most one refill runs at a time.
 */
final class IdBuffer {
    /**
     * Demand is measured over 100 ms. That is well within a snowflake's lifetime, so a steady caller uses every ID that
     * is fetched for it.
     */
    static final long DEMAND_WINDOW_NS = 100_000_000;

    static final int MAX_PREFETCHED_IDS = 1 << 24;

    /** One call on the slow path, and the IDs that it has so far. */
    private final class Call {
        final IdSequence sequence;
        final Thread caller = Thread.currentThread();
        final long calledAtNs = clock.nowNs();
        final CompletableFuture<long[]> result = new CompletableFuture<>();
        final long[] ids;
        int filled;

        Call(IdSequence sequence, int count) {
            this.sequence = sequence;
            this.ids = new long[count];
        }

        /** Takes what the queue has for it, and returns whether that completes it. The lock must be held. */
        boolean fill() {
            for (; filled < ids.length; filled++) {
                ids[filled] = sequence.nextFrom(queue, demand, caller, calledAtNs);
                if (ids[filled] == RunCursor.NONE) {
                    return false;
                }
            }
            return result.complete(ids);
        }
    }

    private final String name;
    private final Duration timeout;
    private final MonotonicClock clock;
    private final Consumer<IdBuffer> refillStarter;

    private final ReentrantLock lock = new ReentrantLock();
    private final RunQueue queue = new RunQueue();
    private final DemandEstimator demand;
    private final List<IdSequence> sequences = new ArrayList<>();
    private final WaiterQueue<Call> waiters = new WaiterQueue<>(call -> call.ids.length);
    private boolean refilling;
    private boolean closed;
    private volatile @Nullable FirnUnavailableException lastFailure;

    IdBuffer(String name, Duration timeout, MonotonicClock clock, Consumer<IdBuffer> refillStarter) {
        this.name = name;
        this.timeout = timeout;
        this.clock = clock;
        this.refillStarter = refillStarter;
        this.demand = new DemandEstimator(DEMAND_WINDOW_NS, clock.nowNs());
    }

    /** Returns a new sequence that applies no encoding, for callers that draw only numbers. */
    IdSequence newSequence() {
        return newSequence(IdEncoder.PLAIN);
    }

    IdSequence newSequence(IdEncoder encoder) {
        IdSequence sequence = new IdSequence(this, clock, encoder);
        runLocked(() -> sequences.add(sequence));
        return sequence;
    }

    /**
     * Returns the sequence's next IDs, and waits for a refill if the queue is empty. This is the slow path of a draw.
     */
    long[] draw(IdSequence sequence, int count) {
        Call call = new Call(sequence, count);
        boolean isServed;
        boolean startsRefill;
        lock.lock();
        try {
            if (closed) {
                throw PerName.closedError();
            }
            isServed = call.fill();
            if (!isServed) {
                waiters.add(call);
            }
            // A refill starts at half empty and stops at full, so that one thread wake-up fetches many batches.
            startsRefill = !refilling && queue.size() * 2 < wantedIds();
            refilling |= startsRefill;
        } finally {
            lock.unlock();
        }
        if (startsRefill) {
            startRefill();
        }
        return isServed ? call.ids : await(call);
    }

    boolean isGloballyOrdered() {
        return queue.isGloballyOrdered();
    }

    /** Returns how many IDs the refill should fetch next. Zero tells it to stop. */
    int nextFetchCount() {
        lock.lock();
        try {
            int count = closed ? 0 : (int) Math.max(0, Math.min(Batch.MAX_IDS, wantedIds() - queue.size()));
            refilling = count > 0;
            return count;
        } finally {
            lock.unlock();
        }
    }

    /** Adds a fetched batch to the queue, and serves the waiting callers from it. */
    void deliver(Batch batch) {
        lastFailure = null;
        runLocked(() -> {
            queue.add(batch);
            waiters.removeIf(Call::fill);
        });
    }

    /** Records a failure that may pass. Callers keep waiting, and get this failure if they time out. */
    void recordFailure(FirnUnavailableException failure) {
        lastFailure = failure;
    }

    /** Fails the callers that are waiting now. A later caller makes the refill ask again. */
    void refuse(FirnRefusedException refusal) {
        lastFailure = null;
        runLocked(() -> failWaiters(refusal));
    }

    /** Records that a refill ended early, so that the next caller starts another. */
    void abandonRefill() {
        runLocked(() -> refilling = false);
    }

    /** Forgets every prefetched ID. No fetch may be under way. */
    void discard() {
        runLocked(() -> {
            sequences.forEach(IdSequence::end);
            queue.clear();
        });
    }

    void close() {
        runLocked(() -> {
            closed = true;
            sequences.forEach(IdSequence::end);
            failWaiters(PerName.closedError());
        });
    }

    private long wantedIds() {
        long recentIds = (long) Math.min(MAX_PREFETCHED_IDS, demand.recentIds(clock.nowNs()));
        return Math.min(recentIds, queue.maxPrefetch()) + waiters.wantedIds();
    }

    private void startRefill() {
        try {
            refillStarter.accept(this);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            abandonRefill();
            recordFailure(new FirnUnavailableException(
                    new Problem("NoThread", "No thread could be started to fetch IDs. Raise the process's limits."),
                    noThread));
        }
    }

    /** Waits for the ID. Each exception is created here, so that it has the caller's stack trace. */
    private long[] await(Call waiter) {
        try {
            return waiter.result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof FirnRefusedException refusal
                    ? new FirnRefusedException(refusal.problem())
                    : PerName.closedError();
        } catch (TimeoutException late) {
            runLocked(() -> waiters.remove(waiter));
            throw FirnUnavailableException.timedOut(name, timeout, lastFailure);
        } catch (InterruptedException interrupted) {
            runLocked(() -> waiters.remove(waiter));
            throw FirnUnavailableException.interrupted(name, interrupted);
        }
    }

    private void failWaiters(RuntimeException failure) {
        waiters.removeIf(waiter -> waiter.result.completeExceptionally(failure));
    }

    /** Runs the action under this buffer's lock. The action must not block. */
    void runLocked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
