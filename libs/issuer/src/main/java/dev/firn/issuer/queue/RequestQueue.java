package dev.firn.issuer.queue;

import static java.util.Objects.requireNonNull;

import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Layout;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Serves one resource's callers from its {@link IdAllocator}. Callers who cannot be served at once wait in order of
 * arrival, within the limits of {@link WaitingRequests}, while a {@link GrantFetcher} asks the operator for more.
 */
public final class RequestQueue {
    /** After this many draws and replies, the scheduler's other tasks get a turn. */
    private static final int MAX_STEPS_PER_TURN = 512;

    private final IdAllocator allocator;
    private final GrantFetcher fetcher;
    private final Forwarder forwarder;
    private final Clock clock;
    private final ResourceKey resource;
    private final StateChangeLogger changes;
    private final WakeUpTimer timer;
    private final DurationHistogram durations;
    private final QueueStatistics statistics;
    private final WaitingRequests waiting;
    private final DrawnRuns drawn = new DrawnRuns();

    private @Nullable IdCodec codec;

    /** This is null until the first grant shows whether the resource has shards. */
    private @Nullable ShardPlacement shards;

    private boolean hasStarted;
    private boolean serving;
    private boolean stopping;

    public RequestQueue(IdAllocator allocator, QueueContext context) {
        this.allocator = allocator;
        this.clock = context.clock();
        this.durations = context.durations();
        this.resource = allocator.status().resource();
        this.statistics = new QueueStatistics(clock.monotonicMs());
        this.waiting = new WaitingRequests(clock.monotonicNs());
        this.changes = new StateChangeLogger(resource);
        this.fetcher = new GrantFetcher(allocator, context, statistics, changes, this::afterFetch);
        this.timer = new WakeUpTimer(context.scheduler(), clock, this::serve);
        this.hasStarted = allocator.status().holdings().isPresent();
        this.forwarder =
                new Forwarder(resource, context.peers().orElse(PeerTransport.ALONE), context, new ForwardedAnswers());
        context.peers().ifPresent(peers -> allocator.allowGlobalOrder(peers::ownAddress));
    }

    /**
     * The fast path: returns up to {@code count} IDs if some are at hand and no waiting caller is owed them. On null,
     * call {@link #submit}.
     */
    public DrawResult.@Nullable Run drawAtOnce(int count) {
        return drawAtOnce(count, OptionalLong.empty());
    }

    /** As {@link #drawAtOnce(int)}, for a caller that may have given a shard. */
    public DrawResult.@Nullable Run drawAtOnce(int count, OptionalLong shard) {
        long startNs = clock.monotonicNs();
        dropExpired();
        learnShards();
        if (stopping || !mayServeNewcomer() || shardRefusal(shard).isPresent()) {
            return null;
        }
        DrawResult draw;
        if (drawn.isEmpty()) {
            draw = allocator.draw(count);
        } else {
            draw = waiting.isEmpty() ? drawn.take(count) : drawn.takeSpare(count);
        }
        if (!(draw instanceof DrawResult.Run run)) {
            return null;
        }
        forwarder.cancel();
        statistics.issued(run.count());
        durations.observe(clock.monotonicNs() - startNs, run.count());
        fetch();
        return inShard(run, shard);
    }

    /** Asks for exactly {@code count} IDs. The caller is answered before this returns, unless it has to wait. */
    public void submit(int count, Caller caller) {
        submit(count, IdRequest.Fill.WHOLE, caller);
    }

    /** As {@link #submit}, but a pool that is at its rate limit, or would refuse the rest, gives what it has. */
    public void submitUpTo(int maxCount, Caller caller) {
        submit(maxCount, IdRequest.Fill.PART_IF_SCARCE, caller);
    }

    /** As {@link #submit}, but the batch is one run, and may be shorter. */
    public void submitForOneRun(int maxCount, Caller caller) {
        submit(maxCount, IdRequest.Fill.ONE_RUN, caller);
    }

    /** As {@link #submit}, for the requests that another replica forwards. It refuses unless this one holds the ordering lease. */
    public void submitForPeer(String credential, int count, Caller caller) {
        if (allocator.isPeerCredential(credential)) {
            submit(count, IdRequest.Fill.FOR_PEER, caller);
        } else {
            caller.refuse(AllocatorStatus.awaitingOrderingLease(resource));
        }
    }

    /** For a dated pool, how much longer this ID has the right date. It is empty for any other resource. */
    public OptionalLong validForMs(long id) {
        return allocator.validForMs(id);
    }

    /** Whether the pool has {@code ordering: Global}, so that a caller must not keep its IDs for later. */
    public boolean isGloballyOrdered() {
        return allocator.isGloballyOrdered();
    }

    /** Answers with an empty batch once the first grant has brought the layout and the encoding. */
    public void awaitFirstGrant(Caller caller) {
        if (allocator.form().isPresent()) {
            caller.receive(new Batch(this::codec));
        } else {
            submit(1, IdRequest.Fill.NONE, caller);
        }
    }

    /** Returns what makes this resource's raw IDs public. It throws before the first grant. */
    public IdCodec codec() {
        if (codec == null) {
            codec = new IdCodec(allocator.form().orElseThrow());
        }
        return codec;
    }

    /** A generator's layout. It is empty for a pool, and before the first grant. */
    public Optional<Layout> layout() {
        return status().holdings().orElse(null) instanceof AllocatorStatus.Snowflakes snowflakes
                ? Optional.of(snowflakes.layout())
                : Optional.empty();
    }

    /** How many of a pool's IDs are at hand. It is 0 for a generator. */
    public long buffered() {
        return status().holdings().orElse(null) instanceof AllocatorStatus.Ranges ranges ? ranges.buffered() : 0;
    }

    private void submit(int count, IdRequest.Fill fill, Caller caller) {
        if (count < 1 || count > Batch.MAX_IDS) {
            throw new IllegalArgumentException("count is " + count + ", but must be 1 to " + Batch.MAX_IDS);
        }
        learnShards();
        IdRequest request = new IdRequest(caller, count, fill, clock.monotonicNs());
        Optional<Refusal> wrongShard = shardRefusal(request);
        if (stopping) {
            refuse(caller, IdAllocator.STOPPING);
        } else if (wrongShard.isPresent()) {
            refuse(caller, wrongShard.get());
        } else if (waiting.isFull()) {
            refuse(
                    caller,
                    Reason.Overloaded.because("%d callers are already waiting for %s. Retry, or ask for batches."
                            .formatted(waiting.size(), resource)));
        } else {
            // If the newcomer must wait its turn, the timer is set already.
            boolean servesNow = mayServeNewcomer();
            waiting.add(request);
            if (servesNow) {
                serve();
            }
        }
    }

    /** Drops the IDs up to this one or, for a generator, from before this time. */
    public void dropThrough(long floor) {
        allocator.dropThrough(floor);
        if (allocator.floor() > 0) {
            drawn.dropThrough(
                    layout().map(it -> it.lastIdBefore(allocator.floor())).orElse(allocator.floor()));
        }
    }

    /** The allocator's status, in which a pool's drawn but undelivered IDs count as buffered. */
    public AllocatorStatus status() {
        AllocatorStatus status = allocator.status();
        return status.holdings().orElse(null) instanceof AllocatorStatus.Ranges ranges
                ? new AllocatorStatus(
                        resource,
                        Optional.of(new AllocatorStatus.Ranges(ranges.buffered() + drawn.size())),
                        status.orderingRole(),
                        status.problem())
                : status;
    }

    public QueueStatistics statistics() {
        return statistics;
    }

    public int waitingCallers() {
        return waiting.size();
    }

    /** Whether it has ever had a grant, in this process or in the one whose checkpoint it resumed. */
    public boolean hasStarted() {
        return hasStarted;
    }

    /** Fetches what is due, and logs changes. Call it at least once a second. */
    public void upkeep() {
        if (!stopping) {
            fetch();
            changes.noteAllocator(allocator.status());
            changes.noteCallers(statistics);
            statistics.sampleRate(clock.monotonicMs());
        }
    }

    /**
     * Refuses all callers from now on, and releases the workerId. {@code onStopped} runs when that is answered or given
     * up.
     */
    public void stop(Runnable onStopped) {
        stopping = true;
        refuseWaiting(IdAllocator.STOPPING);
        fetcher.stop(onStopped);
    }

    /** Refuses the callers who are waiting now. */
    public void refuseWaiting(Refusal refusal) {
        while (!waiting.isEmpty()) {
            IdRequest request = waiting.oldest();
            abandon(request);
            refuse(request.caller(), refusal);
        }
    }

    private void serve() {
        // Answering a caller may bring in its next request, which the loop that is running will reach.
        if (serving) {
            return;
        }
        serving = true;
        try {
            learnShards();
            serveWaiting();
        } finally {
            serving = false;
        }
        fetch();
    }

    /** Serves requests until none is waiting, or the timer is set. */
    private void serveWaiting() {
        for (int steps = 0; !waiting.isEmpty(); steps++) {
            if (steps == MAX_STEPS_PER_TURN) {
                timer.wakeSoon();
                return;
            }
            dropExpired();
            IdRequest request = waiting.oldest();
            if (request.caller().isGone()) {
                abandon(request);
            } else if (request.neededIds(false) <= drawn.size()) {
                deliver(request, drawn.size(), drawn::take);
            } else if (!drawFor(request)) {
                return;
            }
        }
    }

    /** Draws IDs for the oldest request. Returns false if nothing more can be done before the timer fires. */
    private boolean drawFor(IdRequest oldest) {
        DrawResult draw = allocator.draw(oldest.count() - drawn.size());
        if (draw instanceof DrawResult.Run run) {
            forwarder.cancel();
            drawn.add(run);
            waiting.noteDrawn(clock.monotonicNs());
        } else if (draw instanceof DrawResult.Refused refused) {
            endWait(oldest, refused.refusal());
        } else if (draw instanceof DrawResult.Wait wait) {
            waiting.removeThoseOfGoneCallers();
            return waiting.isEmpty() || (sharesDrawnIds() && serveFromDrawn(wait)) || endOverdueWait(wait);
        } else if (draw instanceof DrawResult.Forward forward) {
            return forwardTo(forward.peer());
        }
        return true;
    }

    /** Has the waiting requests served by the holder of the ordering lease. Returns as {@link #drawFor} does. */
    private boolean forwardTo(Peer holder) {
        drawn.dropThrough(Long.MAX_VALUE);
        Refusal moving = AllocatorStatus.awaitingOrderingLease(resource);
        Optional<IdRequest> ofAPeer = waiting.oldestOfAPeer();
        if (ofAPeer.isPresent()) {
            endWait(ofAPeer.get(), moving);
            return true;
        }
        forwarder.forwardIfIdle(holder, waiting);
        return endOverdueWait(new DrawResult.Wait(Forwarder.RETRY_MS, moving));
    }

    /** Answers one request that can do without the IDs that a pool is waiting for. Returns false if there is none. */
    private boolean serveFromDrawn(DrawResult.Wait wait) {
        boolean idsAreScarce = wait.ifLate().is(Reason.RateLimited);
        if (waiting.oldest().neededIds(idsAreScarce) <= drawn.size()) {
            deliver(waiting.oldest(), drawn.size(), drawn::take);
            return true;
        }
        Optional<IdRequest> later = waiting.oldestWithin(spareIds(), idsAreScarce);
        later.ifPresent(request -> deliver(request, spareIds(), drawn::takeSpare));
        return later.isPresent();
    }

    /** Ends the wait of one request that is overdue. Returns false, with the timer set, if none is. */
    private boolean endOverdueWait(DrawResult.Wait wait) {
        IdRequest due = waiting.dueFirst(sharesDrawnIds());
        long leftNs = waiting.deadlineNs(due, sharesDrawnIds()) - clock.monotonicNs();
        if (leftNs > 0) {
            timer.wakeWithin(Math.min(wait.forMs(), TimeUnit.NANOSECONDS.toMillis(leftNs) + 1));
            return false;
        }
        endWait(due, wait.ifLate());
        return true;
    }

    /** Refuses the request, unless it accepts the part that a pool has for it. */
    private void endWait(IdRequest request, Refusal refusal) {
        boolean isOldest = request.equals(waiting.oldest());
        int available = isOldest ? drawn.size() : spareIds();
        if (sharesDrawnIds() && request.neededIds(true) <= available) {
            deliver(request, available, isOldest ? drawn::take : drawn::takeSpare);
        } else {
            abandon(request);
            refuse(request.caller(), refusal);
        }
    }

    private void deliver(IdRequest request, int availableIds, IntFunction<DrawResult.Run> take) {
        int count = Math.min(request.count(), availableIds);
        Batch batch = new Batch(this::codec);
        if (request.fill() == IdRequest.Fill.NONE) {
            abandon(request);
            request.caller().receive(batch);
            return;
        }
        do {
            batch.add(inShard(take.apply(count - batch.size()), request.caller().shard()));
        } while (batch.size() < count && request.fill() != IdRequest.Fill.ONE_RUN);
        finish(request);
        statistics.issued(batch.size());
        request.caller().receive(batch);
    }

    /** Removes an unserved request, and the IDs that were drawn for it unless later callers may have them. */
    private void abandon(IdRequest request) {
        finish(request);
        if (!sharesDrawnIds()) {
            drawn.dropThrough(Long.MAX_VALUE);
        }
    }

    private void finish(IdRequest request) {
        waiting.remove(request);
        long waitedNs = clock.monotonicNs() - request.arrivedAtMonotonicNs();
        statistics.waited(waitedNs);
        durations.observe(waitedNs, 1);
    }

    /** Drops the drawn IDs of a dated pool whose period has ended. */
    private void dropExpired() {
        if (!drawn.isEmpty()) {
            drawn.dropThrough(allocator.lastExpiredId());
        }
    }

    /** Once the first grant has come, refuses those who waited for it with a shard that does not suit the resource. */
    private void learnShards() {
        if (shards != null || allocator.form().isEmpty()) {
            return;
        }
        shards = new ShardPlacement(resource, layout());
        for (IdRequest request : waiting.all()) {
            shardRefusal(request).ifPresent(refusal -> {
                abandon(request);
                refuse(request.caller(), refusal);
            });
        }
    }

    private Optional<Refusal> shardRefusal(IdRequest request) {
        return request.fill() == IdRequest.Fill.NONE
                ? Optional.empty()
                : shardRefusal(request.caller().shard());
    }

    private Optional<Refusal> shardRefusal(OptionalLong shard) {
        return shards == null ? Optional.empty() : shards.refusal(shard);
    }

    private DrawResult.Run inShard(DrawResult.Run run, OptionalLong shard) {
        return requireNonNull(shards, "IDs come only after a grant").place(run, shard);
    }

    private boolean mayServeNewcomer() {
        return waiting.isEmpty() || spareIds() > 0;
    }

    /** How many IDs may go to later requests while the oldest waits. */
    private int spareIds() {
        return drawn.spare() > 0 && waiting.isOldestPassable(clock.monotonicNs()) && sharesDrawnIds()
                ? drawn.spare()
                : 0;
    }

    /** Whether IDs that were drawn for one request may go to a later one. Snowflakes would go stale, and globally ordered IDs would be out of order. */
    private boolean sharesDrawnIds() {
        return !allocator.isGloballyOrdered()
                && allocator.status().holdings().orElse(null) instanceof AllocatorStatus.Ranges;
    }

    private void refuse(Caller caller, Refusal refusal) {
        statistics.refused(refusal);
        caller.refuse(refusal);
    }

    private void fetch() {
        if (!stopping) {
            fetcher.fetchIfDue(Math.max(0, waiting.requestedIds() - drawn.size()));
        }
    }

    /** A reply may have brought IDs, or a floor that makes some of the drawn ones void. */
    private void afterFetch() {
        dropThrough(allocator.floor());
        hasStarted |= allocator.status().letsPodStart();
        serve();
    }

    private final class ForwardedAnswers implements Forwarder.Listener {
        @Override
        public void onIds(List<IdRequest> requests, DrawnRuns ids) {
            answerEach(requests, request -> deliver(request, ids.size(), ids::take));
        }

        @Override
        public void onRefusal(List<IdRequest> requests, Refusal refusal) {
            answerEach(requests, request -> endWait(request, refusal));
        }

        @Override
        public void onPeerLost() {
            allocator.doubtOrderingLeaseHolder();
            fetcher.wakeForOrderingLease();
        }

        private void answerEach(List<IdRequest> requests, Consumer<IdRequest> answer) {
            for (IdRequest request : requests) {
                if (waiting.contains(request) && !request.caller().isGone()) {
                    answer.accept(request);
                }
            }
            serve();
        }
    }
}
