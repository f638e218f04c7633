package dev.firn.sidecar.dispense;

import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.metrics.Histogram;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Layout;
import dev.firn.sidecar.log.Log;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Serves one resource's callers, and keeps its {@link IdAllocator} stocked. */
public final class RequestQueue {
    /** After this many draws and replies, other work gets a turn on the loop. */
    private static final int MAX_STEPS_PER_TURN = 512;

    /** How long a stop waits for a grant that is on its way, which the release would otherwise overtake. */
    private static final long IN_FLIGHT_GRACE_MS = 3_000;

    private final IdAllocator allocator;
    private final GrantClient operator;
    private final Clock clock;
    private final ResourceKey resource;
    private final StateChangeLogger changes;
    private final WakeUpTimer alarm;
    private final Histogram durations;
    private final QueueStatistics tally;
    private final WaitingRequests waiting;
    private final DrawnRuns gathered = new DrawnRuns();

    private @Nullable IdCodec codec;
    private Future<?> inFlight = Future.succeededFuture();
    private boolean hasStarted;
    private boolean serving;
    private boolean stopping;

    public RequestQueue(
            IdAllocator allocator, GrantClient operator, Vertx vertx, Clock clock, Histogram durations, Log log) {
        this.durations = durations;
        this.tally = new QueueStatistics(clock.monotonicMs());
        this.waiting = new WaitingRequests(clock.monotonicNs());
        this.allocator = allocator;
        this.operator = operator;
        this.clock = clock;
        this.resource = allocator.status().resource();
        this.changes = new StateChangeLogger(resource, log);
        this.alarm = new WakeUpTimer(vertx, clock, this::serve);
        this.hasStarted = allocator.status().holdings().isPresent();
    }

    /** One ID each for up to {@code count} requests, if some are at hand and not owed to others. On null, {@link #order} them. */
    public DrawResult.@Nullable Run drawAtOnce(int count) {
        long startNs = clock.monotonicNs();
        if (stopping || !mayServeNewcomer()) {
            return null;
        }
        DrawResult draw;
        if (gathered.isEmpty()) {
            draw = allocator.draw(count);
        } else {
            draw = waiting.isEmpty() ? gathered.take(count) : gathered.takeSpare(count);
        }
        if (!(draw instanceof DrawResult.Run run)) {
            return null;
        }
        tally.issued(run.count());
        durations.observe(clock.monotonicNs() - startNs, run.count());
        fetch();
        return run;
    }

    /** Answers before it returns, unless the caller has to wait. */
    public void order(int count, Caller caller) {
        order(count, IdRequest.Fill.WHOLE, caller);
    }

    /** As {@link #order}, but a pool that is at its speed limit, or would refuse the rest, gives what it has. */
    public void orderUpTo(int maxCount, Caller caller) {
        order(maxCount, IdRequest.Fill.PART_IF_SCARCE, caller);
    }

    /** As {@link #order}, but the batch is one run, and may be shorter. */
    public void orderRun(int maxCount, Caller caller) {
        order(maxCount, IdRequest.Fill.ONE_RUN, caller);
    }

    /** Ask only once it has had a grant. */
    public IdCodec codec() {
        if (codec == null) {
            codec = new IdCodec(allocator.form().orElseThrow());
        }
        return codec;
    }

    /** Empty for a pool, and before the first grant. */
    public Optional<Layout> layout() {
        return status().holdings().orElse(null) instanceof AllocatorStatus.Snowflakes snowflakes
                ? Optional.of(snowflakes.layout())
                : Optional.empty();
    }

    /** 0 for a generator. */
    public long buffered() {
        return status().holdings().orElse(null) instanceof AllocatorStatus.Ranges ranges ? ranges.buffered() : 0;
    }

    private void order(int count, IdRequest.Fill fill, Caller caller) {
        if (count < 1 || count > Batch.MAX_IDS) {
            throw new IllegalArgumentException("count is " + count + ", but must be 1 to " + Batch.MAX_IDS);
        }
        if (stopping) {
            refuse(caller, IdAllocator.STOPPING);
        } else if (waiting.isFull()) {
            refuse(
                    caller,
                    Reason.Overloaded.because("%d callers are already waiting for %s. Retry, or ask for batches."
                            .formatted(waiting.size(), resource)));
        } else {
            // Otherwise a wake-up is already due.
            boolean servesNow = mayServeNewcomer();
            waiting.add(new IdRequest(caller, count, fill, clock.monotonicNs()));
            if (servesNow) {
                serve();
            }
        }
    }

    /** Serves nothing up to this ID, or from before this time. */
    void dropThrough(long floor) {
        allocator.dropThrough(floor);
        if (allocator.floor() > 0) {
            gathered.dropThrough(
                    layout().map(it -> it.lastIdBefore(allocator.floor())).orElse(allocator.floor()));
        }
    }

    /** A pool's gathered IDs count as buffered. */
    public AllocatorStatus status() {
        AllocatorStatus status = allocator.status();
        return status.holdings().orElse(null) instanceof AllocatorStatus.Ranges ranges
                ? new AllocatorStatus(
                        resource,
                        Optional.of(new AllocatorStatus.Ranges(ranges.buffered() + gathered.size())),
                        status.problem())
                : status;
    }

    public QueueStatistics tally() {
        return tally;
    }

    public int waitingCallers() {
        return waiting.size();
    }

    /** Whether it has ever had a grant, in this process or in the one whose checkpoint it resumed. */
    boolean hasStarted() {
        return hasStarted;
    }

    /** Call it at least once a second. */
    void upkeep() {
        if (!stopping) {
            fetch();
            changes.noteSupply(allocator.status());
            changes.noteCallers(tally);
            tally.sampleRate(clock.monotonicMs());
        }
    }

    /** Issues nothing from now on. Completes when the release, if there is one, is answered or given up. */
    Future<?> stop() {
        stopping = true;
        while (!waiting.isEmpty()) {
            IdRequest order = waiting.oldest();
            abandon(order);
            refuse(order.caller(), IdAllocator.STOPPING);
        }
        return inFlight.timeout(IN_FLIGHT_GRACE_MS, TimeUnit.MILLISECONDS)
                .transform(either -> allocator
                        .close()
                        .map(release -> operator.release(release).onSuccess(changes::noteRelease))
                        .orElseGet(Future::succeededFuture));
    }

    private void serve() {
        // Answering a caller may bring in its next request, which the running loop will reach.
        if (serving) {
            return;
        }
        serving = true;
        try {
            serveWaiting();
        } finally {
            serving = false;
        }
        fetch();
    }

    /** Leaves no order waiting, or the alarm set. */
    private void serveWaiting() {
        for (int steps = 0; !waiting.isEmpty(); steps++) {
            if (steps == MAX_STEPS_PER_TURN) {
                alarm.ringNextTurn();
                return;
            }
            IdRequest order = waiting.oldest();
            if (order.caller().isGone()) {
                abandon(order);
            } else if (order.neededIds(false) <= gathered.size()) {
                deliver(order, gathered.size(), gathered::take);
            } else if (!gatherFor(order)) {
                return;
            }
        }
    }

    /** False if nothing more can be done before the alarm rings. */
    private boolean gatherFor(IdRequest oldest) {
        DrawResult draw = allocator.draw(oldest.count() - gathered.size());
        if (draw instanceof DrawResult.Run run) {
            gathered.add(run);
            waiting.noteGathered(clock.monotonicNs());
        } else if (draw instanceof DrawResult.Refused refused) {
            endWait(oldest, refused.refusal());
        } else if (draw instanceof DrawResult.Wait wait) {
            waiting.removeThoseOfGoneCallers();
            return waiting.isEmpty() || (isPool() && serveFromGathered(wait)) || endOverdueWait(wait);
        }
        return true;
    }

    /** Answers one order that can do without the IDs that a pool is waiting for. False if there is none. */
    private boolean serveFromGathered(DrawResult.Wait wait) {
        boolean idsAreScarce = wait.ifLate().is(Reason.RateLimited);
        if (waiting.oldest().neededIds(idsAreScarce) <= gathered.size()) {
            deliver(waiting.oldest(), gathered.size(), gathered::take);
            return true;
        }
        Optional<IdRequest> later = waiting.oldestWithin(spareIds(), idsAreScarce);
        later.ifPresent(order -> deliver(order, spareIds(), gathered::takeSpare));
        return later.isPresent();
    }

    /** False, with the alarm set, if every order may wait on. */
    private boolean endOverdueWait(DrawResult.Wait wait) {
        IdRequest due = waiting.dueFirst(isPool());
        long leftNs = waiting.deadlineNs(due, isPool()) - clock.monotonicNs();
        if (leftNs > 0) {
            alarm.ringWithin(Math.min(wait.forMs(), TimeUnit.NANOSECONDS.toMillis(leftNs) + 1));
            return false;
        }
        endWait(due, wait.ifLate());
        return true;
    }

    /** Refuses the order, unless it accepts the part that a pool has for it. */
    private void endWait(IdRequest order, Refusal refusal) {
        boolean isOldest = order.equals(waiting.oldest());
        int available = isOldest ? gathered.size() : spareIds();
        if (isPool() && order.neededIds(true) <= available) {
            deliver(order, available, isOldest ? gathered::take : gathered::takeSpare);
        } else {
            abandon(order);
            refuse(order.caller(), refusal);
        }
    }

    private void deliver(IdRequest order, int availableIds, IntFunction<DrawResult.Run> take) {
        int count = Math.min(order.count(), availableIds);
        Batch batch = new Batch(this::codec);
        do {
            batch.add(take.apply(count - batch.size()));
        } while (batch.size() < count && order.fill() != IdRequest.Fill.ONE_RUN);
        finish(order);
        tally.issued(batch.size());
        order.caller().receive(batch);
    }

    /** A pool's gathered IDs stay for later callers. Snowflakes tell the time, so they would go stale. */
    private void abandon(IdRequest order) {
        finish(order);
        if (!isPool()) {
            gathered.dropThrough(Long.MAX_VALUE);
        }
    }

    private void finish(IdRequest order) {
        waiting.remove(order);
        long waitedNs = clock.monotonicNs() - order.arrivedAtMonotonicNs();
        tally.waited(waitedNs);
        durations.observe(waitedNs, 1);
    }

    private boolean mayServeNewcomer() {
        return waiting.isEmpty() || spareIds() > 0;
    }

    /** How many IDs may go to later orders while the oldest waits. */
    private int spareIds() {
        return gathered.spare() > 0 && waiting.isOldestPassable(clock.monotonicNs()) && isPool() ? gathered.spare() : 0;
    }

    private boolean isPool() {
        return allocator.status().holdings().orElse(null) instanceof AllocatorStatus.Ranges;
    }

    private void refuse(Caller caller, Refusal refusal) {
        tally.refused(refusal);
        caller.refuse(refusal);
    }

    private void fetch() {
        if (!stopping) {
            allocator
                    .poll(Math.max(0, waiting.orderedIds() - gathered.size()))
                    .ifPresent(exchange -> inFlight =
                            operator.send(exchange.request()).andThen((reply, never) -> accept(exchange, reply)));
        }
    }

    private void accept(IdAllocator.Exchange exchange, Reply reply) {
        allocator.accept(exchange, reply);
        dropThrough(allocator.floor());
        AllocatorStatus status = allocator.status();
        hasStarted |= status.hasIds();
        if (exchange.request() instanceof Request.Grant) {
            tally.exchanged(status.problem().isEmpty());
        }
        if (reply instanceof WorkerGrant grant) {
            tally.heard(grant.operatorNowMs(), clock.wallMs(), clock.monotonicMs() - exchange.sentAtMonotonicMs());
        }
        changes.noteSupply(status);
        if (status.problem().isPresent()) {
            alarm.ringWithin(allocator.retryInMs() + 1);
        }
        serve();
    }
}
