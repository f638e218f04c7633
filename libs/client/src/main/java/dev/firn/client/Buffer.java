package dev.firn.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between one name's lanes and its {@link Refill}. A lane comes here when its cursor ends. If the stock is
 * empty too, the caller waits, and is handed its ID in order of arrival, so that busy threads starve no one.
 *
 * <p>Nothing blocks while holding the lock, and at most one refill runs at a time.
 */
final class Buffer {
    private record Waiter(Lane lane, Thread caller, long calledAtNs, CompletableFuture<Long> id) {}

    private final String name;
    private final Duration timeout;
    private final Time time;
    private final Consumer<Buffer> refillStarter;

    private final ReentrantLock lock = new ReentrantLock();
    private final Stock stock = new Stock();
    private final Demand demand;
    private final List<Lane> lanes = new ArrayList<>();
    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private boolean refilling;
    private boolean closed;
    private volatile @Nullable FirnUnavailableException setback;

    Buffer(String name, Duration timeout, Time time, Consumer<Buffer> refillStarter) {
        this.name = name;
        this.timeout = timeout;
        this.time = time;
        this.refillStarter = refillStarter;
        this.demand = new Demand(time.nowNs());
    }

    /** For drawing numbers only. */
    Lane newLane() {
        return newLane(Encoder.PLAIN);
    }

    Lane newLane(Encoder encoder) {
        Lane lane = new Lane(this, time, encoder);
        locked(() -> lanes.add(lane));
        return lane;
    }

    long draw(Lane lane) {
        long calledAtNs = time.nowNs();
        long id;
        Waiter waiter = null;
        boolean startsRefill;
        lock.lock();
        try {
            if (closed) {
                throw Names.closedError();
            }
            id = lane.nextFrom(stock, demand, Thread.currentThread(), calledAtNs);
            if (id == Cursor.NONE) {
                waiter = new Waiter(lane, Thread.currentThread(), calledAtNs, new CompletableFuture<>());
                waiters.add(waiter);
            }
            // Starting at half empty and stopping at full wakes a thread once for many batches.
            startsRefill = !refilling && stock.size() * 2 < wantedIds();
            refilling |= startsRefill;
        } finally {
            lock.unlock();
        }
        if (startsRefill) {
            startRefill();
        }
        return waiter == null ? id : await(waiter);
    }

    /** How many IDs the refill should fetch next. Zero ends that refill. */
    int nextOrder() {
        lock.lock();
        try {
            int count = closed ? 0 : (int) Math.max(0, Math.min(Batch.MAX_IDS, wantedIds() - stock.size()));
            refilling = count > 0;
            return count;
        } finally {
            lock.unlock();
        }
    }

    void deliver(Batch batch) {
        setback = null;
        locked(() -> {
            stock.add(batch);
            for (Iterator<Waiter> line = waiters.iterator(); line.hasNext(); ) {
                Waiter waiter = line.next();
                long id = waiter.lane.nextFrom(stock, demand, waiter.caller, waiter.calledAtNs);
                if (id != Cursor.NONE) {
                    line.remove();
                    waiter.id.complete(id);
                }
            }
        });
    }

    /** Callers go on waiting, and are told this if their time runs out. */
    void noteSetback(FirnUnavailableException failure) {
        setback = failure;
    }

    /** Fails the callers who wait now. Later ones ask the sidecar afresh. */
    void refuse(FirnRefusedException refusal) {
        setback = null;
        locked(() -> dismissWaiters(refusal));
    }

    /** For a refill that ends without being told to, so that the next caller starts another. */
    void abandonRefill() {
        locked(() -> refilling = false);
    }

    void close() {
        locked(() -> {
            closed = true;
            lanes.forEach(Lane::end);
            dismissWaiters(Names.closedError());
        });
    }

    private long wantedIds() {
        return Math.min(demand.recentIds(time.nowNs()), stock.maxReserve()) + waiters.size();
    }

    private void startRefill() {
        try {
            refillStarter.accept(this);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            abandonRefill();
            noteSetback(new FirnUnavailableException(
                    new Problem("NoThread", "No thread could be started to fetch IDs. Raise the process's limits."),
                    noThread));
        }
    }

    /** Each failure is made anew here, so that its stack trace is the caller's. */
    private long await(Waiter waiter) {
        try {
            return waiter.id.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException dismissed) {
            throw dismissed.getCause() instanceof FirnRefusedException refusal
                    ? new FirnRefusedException(refusal.problem())
                    : Names.closedError();
        } catch (TimeoutException late) {
            locked(() -> waiters.remove(waiter));
            throw FirnUnavailableException.timedOut(name, timeout, setback);
        } catch (InterruptedException interrupted) {
            locked(() -> waiters.remove(waiter));
            throw FirnUnavailableException.interrupted(name, interrupted);
        }
    }

    private void dismissWaiters(RuntimeException failure) {
        waiters.forEach(waiter -> waiter.id.completeExceptionally(failure));
        waiters.clear();
    }

    /** The action must not block. */
    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
