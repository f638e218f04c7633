package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.transport.Deadline;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gets IDs from the replica that holds a pool's ordering lease. The requests that are waiting share one round trip. Its IDs go only
 * to them, since a request that came later must get IDs above all that were returned meanwhile.
 */
final class Forwarder {
    /** How long it waits after a failure before it forwards again. */
    static final long RETRY_MS = 50;

    /** The refusals which say that the lease is moving, and not that the pool has no IDs. */
    private static final List<Reason> HANDOVER = List.of(Reason.AwaitingOrderingLease, Reason.ShuttingDown);

    /** Takes the end of each round trip, unless a later one has replaced it. */
    interface Listener {
        void onIds(List<IdRequest> requests, DrawnRuns ids);

        void onRefusal(List<IdRequest> requests, Refusal refusal);

        /** The peer did not answer, or no longer holds the lease. The requests go on waiting. */
        void onPeerLost();
    }

    private record Answer(List<DrawResult.Run> runs, Optional<Refusal> refusal) {
        static final Answer LOST = new Answer(List.of(), Optional.empty());
    }

    private final ResourceKey resource;
    private final PeerTransport peers;
    private final Scheduler scheduler;
    private final Clock clock;
    private final Listener listener;
    private @Nullable Peer awaited;
    private long roundTrips;
    private long retryAtMonotonicMs = Long.MIN_VALUE;

    Forwarder(ResourceKey resource, PeerTransport peers, QueueContext context, Listener listener) {
        this.resource = resource;
        this.peers = peers;
        this.scheduler = context.scheduler();
        this.clock = context.clock();
        this.listener = listener;
    }

    /** Sends the oldest requests, unless this peer has yet to answer, or has just failed. Some request must be waiting. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the scheduler has stopped.
    void forwardIfIdle(Peer peer, WaitingRequests waiting) {
        if (peer.equals(awaited) || clock.monotonicMs() < retryAtMonotonicMs) {
            return;
        }
        awaited = peer;
        long roundTrip = ++roundTrips;
        List<IdRequest> requests = waiting.oldestInOneBatch();
        int count = requests.stream().mapToInt(IdRequest::count).sum();
        Deadline<Answer> deadline = new Deadline<>(scheduler, PeerTransport.REPLY_TIMEOUT_MS, Answer.LOST, answer -> {
            if (roundTrip == roundTrips) {
                awaited = null;
                finish(requests, count, answer);
            }
        });
        peers.draw(peer, resource, count)
                .thenApply(runs -> new Answer(runs, Optional.empty()))
                .exceptionally(Forwarder::failed)
                .thenAccept(answer -> scheduler.execute(() -> deadline.accept(answer)));
    }

    /** Discards the answer that is on its way, whose IDs are below those that this replica now issues itself. */
    void cancel() {
        roundTrips++;
        awaited = null;
    }

    private void finish(List<IdRequest> requests, int count, Answer answer) {
        DrawnRuns ids = new DrawnRuns();
        answer.runs.forEach(ids::add);
        if (ids.size() == count) {
            listener.onIds(requests, ids);
        } else if (answer.refusal.isPresent() && HANDOVER.stream().noneMatch(answer.refusal.get()::is)) {
            listener.onRefusal(requests, answer.refusal.get());
        } else {
            retryAtMonotonicMs = clock.monotonicMs() + RETRY_MS;
            listener.onPeerLost();
        }
    }

    private static Answer failed(Throwable failure) {
        return failure.getCause() instanceof RefusedException refused
                ? new Answer(List.of(), Optional.of(refused.refusal()))
                : Answer.LOST;
    }
}
