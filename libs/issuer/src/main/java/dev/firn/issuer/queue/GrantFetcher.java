package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.transport.GrantClient;
import dev.firn.issuer.transport.PendingCalls;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;

/**
 * The retry loop of one resource. It sends each request that the {@link IdAllocator} wants sent, passes the reply back,
 * and tries again when the allocator's back-off has passed.
 */
final class GrantFetcher {
    /** How long a stop waits for a grant that is on its way, which the release would otherwise overtake. */
    private static final long IN_FLIGHT_GRACE_MS = 3_000;

    private final IdAllocator allocator;
    private final GrantClient operator;
    private final Scheduler scheduler;
    private final Clock clock;
    private final QueueStatistics statistics;
    private final StateChangeLogger changes;
    private final Runnable onChange;
    private final WakeUpTimer retryTimer;
    private final PendingCalls inFlight = new PendingCalls();

    /** {@code onChange} runs after each reply and when a retry is due. It should call {@link #fetchIfDue}. */
    GrantFetcher(
            IdAllocator allocator,
            QueueContext context,
            QueueStatistics statistics,
            StateChangeLogger changes,
            Runnable onChange) {
        this.allocator = allocator;
        this.operator = context.operator();
        this.scheduler = context.scheduler();
        this.clock = context.clock();
        this.statistics = statistics;
        this.changes = changes;
        this.onChange = onChange;
        this.retryTimer = new WakeUpTimer(scheduler, clock, () -> {
            onChange.run();
            wakeForOrderingLease();
        });
    }

    /** Sends a request if the allocator needs a grant or is due to check in. At most one is under way. */
    void fetchIfDue(long waitingIds) {
        allocator.poll(waitingIds).ifPresent(exchange -> {
            inFlight.begin();
            operator.send(exchange.request(), reply -> accept(exchange, reply));
        });
    }

    /** Closes the allocator and releases its workerId. {@code onStopped} runs when that is answered or given up. */
    void stop(Runnable onStopped) {
        inFlight.awaitNone(
                scheduler,
                IN_FLIGHT_GRACE_MS,
                () -> allocator.close().ifPresentOrElse(release -> release(release, onStopped), onStopped));
    }

    private void release(Request.OfHolder release, Runnable onStopped) {
        operator.release(release, reply -> {
            changes.noteRelease(reply);
            onStopped.run();
        });
    }

    private void accept(IdAllocator.Exchange exchange, Reply reply) {
        allocator.accept(exchange, reply);
        AllocatorStatus status = allocator.status();
        if (!(exchange.request() instanceof Request.CheckIn)) {
            statistics.noteGrantRequest(status.problem().isEmpty());
        }
        if (reply instanceof WorkerGrant grant) {
            statistics.noteOperatorTime(
                    grant.operatorNowMs(), clock.wallMs(), clock.monotonicMs() - exchange.sentAtMonotonicMs());
        }
        changes.noteAllocator(status);
        if (status.problem().isPresent()) {
            retryTimer.wakeWithin(allocator.retryInMs() + 1);
        }
        onChange.run();
        inFlight.end();
        wakeForOrderingLease();
    }

    /** An ordering lease needs requests at finer times than the upkeep gives. */
    void wakeForOrderingLease() {
        allocator.orderingDueInMs().ifPresent(dueInMs -> retryTimer.wakeWithin(dueInMs + 1));
    }
}
