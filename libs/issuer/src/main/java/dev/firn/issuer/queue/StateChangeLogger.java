package dev.firn.issuer.queue;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.model.LogText;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Window;
import java.util.Optional;

/** Logs changes in one resource's state, and not each request, so that load adds no lines. */
final class StateChangeLogger {
    private static final System.Logger LOG = System.getLogger(StateChangeLogger.class.getName());
    private static final int NO_WORKER = -1;

    private final ResourceKey resource;

    private Optional<String> grantReason = Optional.empty();
    private Optional<String> callerReason = Optional.empty();
    private long issuedIds;
    private int workerId = NO_WORKER;
    private boolean followsNode = true;
    private long rollbacks;
    private boolean holdsOrderingLease;

    StateChangeLogger(ResourceKey resource) {
        this.resource = resource;
    }

    void noteAllocator(AllocatorStatus status) {
        // A pool at its rate limit is refused and granted by turns, so that is logged only if callers are refused.
        Optional<Refusal> problem = status.problem().filter(it -> !it.is(Reason.RateLimited));
        grantReason = noteRefusal(grantReason, problem, "no grant", "the operator answers again");
        if (holdsOrderingLease != status.orderingRole().equals(Optional.of(AllocatorStatus.OrderingRole.Issuing))) {
            holdsOrderingLease = !holdsOrderingLease;
            LOG.log(
                    INFO,
                    resource
                            + (holdsOrderingLease
                                    ? ": holds the ordering lease"
                                    : ": no longer holds the ordering lease"));
        }
        if (status.holdings().orElse(null) instanceof AllocatorStatus.Snowflakes snowflakes) {
            snowflakes.window().ifPresent(this::noteWorker);
            noteClock(snowflakes);
        }
    }

    void noteCallers(QueueStatistics statistics) {
        Optional<Refusal> refusal = statistics.takeRecentRefusal();
        // A spell with no callers says nothing about whether they would be refused.
        if (refusal.isPresent() || statistics.issuedIds() > issuedIds) {
            callerReason = noteRefusal(callerReason, refusal, "refusing callers", "issuing again");
        }
        issuedIds = statistics.issuedIds();
    }

    void noteRelease(Reply reply) {
        if (workerId == NO_WORKER) {
            return;
        }
        if (reply instanceof Refusal refusal) {
            LOG.log(
                    WARNING,
                    "%s: workerId %d was not released, and comes free when its lease ends: %s"
                            .formatted(resource, workerId, describe(refusal)));
        } else {
            LOG.log(INFO, "%s: released workerId %d".formatted(resource, workerId));
        }
    }

    private Optional<String> noteRefusal(Optional<String> before, Optional<Refusal> now, String began, String ended) {
        Optional<String> reason = now.map(Refusal::reason);
        if (!reason.equals(before)) {
            now.ifPresentOrElse(
                    refusal -> LOG.log(WARNING, resource + ": " + began + ": " + describe(refusal)),
                    () -> LOG.log(INFO, resource + ": " + ended));
        }
        return reason;
    }

    private void noteWorker(Window window) {
        if (window.workerId() != workerId) {
            workerId = window.workerId();
            LOG.log(INFO, "%s: holds workerId %d".formatted(resource, workerId));
        }
    }

    private void noteClock(AllocatorStatus.Snowflakes snowflakes) {
        if (snowflakes.rollbacks() > rollbacks) {
            LOG.log(WARNING, resource + ": the node's clock stepped back");
        }
        if (followsNode && !snowflakes.followsNode()) {
            LOG.log(
                    WARNING,
                    resource
                            + ": the node's clock disagrees with the operator's, so IDs are stamped by monotonic time");
        } else if (!followsNode && snowflakes.followsNode()) {
            LOG.log(INFO, resource + ": IDs are stamped by the node's clock again");
        }
        rollbacks = snowflakes.rollbacks();
        followsNode = snowflakes.followsNode();
    }

    private static String describe(Refusal refusal) {
        return LogText.oneLine(refusal.reason() + ": " + refusal.detail());
    }
}
