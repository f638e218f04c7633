package dev.firn.issuer.allocator;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Window;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import java.util.Optional;

/**
 * The state of one resource in a holder, at one moment.
 *
 * @param holdings what it has to issue from. It is empty until the first grant
 * @param orderingRole present for a pool with {@code ordering: Global}
 * @param problem why the last request for a grant failed, if it did
 */
public record AllocatorStatus(
        ResourceKey resource,
        Optional<Holdings> holdings,
        Optional<OrderingRole> orderingRole,
        Optional<Refusal> problem) {
    /** What a gateway replica does for a pool with {@code ordering: Global}. */
    public enum OrderingRole {
        /** It holds the ordering lease. */
        Issuing,
        /** Another replica holds it. */
        Forwarding,
        /** No replica is known to hold it. */
        Waiting
    }

    public sealed interface Holdings {}

    /**
     * A generator's grant and clock.
     *
     * @param window the window that the next tick comes from, if there is one
     * @param leadMs how far the last ID's timestamp is ahead of now
     * @param followsNode false while it stamps by monotonic time, since the node's clock disagrees with the operator's
     */
    public record Snowflakes(
            Layout layout, Optional<Window> window, long leaseLeftMs, long leadMs, boolean followsNode, long rollbacks)
            implements Holdings {}

    public record Ranges(long buffered) implements Holdings {}

    static Refusal awaitingGrant(ResourceKey resource) {
        return Reason.AwaitingGrant.because("The operator has not yet answered for " + resource + ". Retry.");
    }

    public static Refusal awaitingOrderingLease(ResourceKey resource) {
        return Reason.AwaitingOrderingLease.because(
                "The gateway replica that issues the IDs of %s has gone or cannot be reached. Retry: another takes over within %d s."
                        .formatted(resource, OrderingLeaseNotice.DURATION_MS / 1_000));
    }

    /** The resource's kind, which the first grant shows. */
    public Optional<Kind> kind() {
        return holdings.map(it -> it instanceof Snowflakes ? Kind.IdGenerator : Kind.SegmentPool);
    }

    /** Says why it has no IDs, if it has none. */
    public Optional<Refusal> shortage() {
        return hasIds()
                ? Optional.empty()
                : Optional.of(problem.orElseGet(
                        () -> orderingRole.isPresent() ? awaitingOrderingLease(resource) : awaitingGrant(resource)));
    }

    /** Whether a new pod may start. A spent period ends by itself, and must not hold up a rollout until then. */
    public boolean letsPodStart() {
        return hasIds() || problem.filter(it -> it.is(Reason.PeriodSpent)).isPresent();
    }

    /** Whether it has a grant with IDs left in it, or another replica to get them from. */
    public boolean hasIds() {
        if (orderingRole.isPresent() && orderingRole.get() != OrderingRole.Issuing) {
            return orderingRole.get() == OrderingRole.Forwarding;
        }
        return holdings.filter(it -> it instanceof Snowflakes snowflakes
                        ? snowflakes.window.isPresent()
                        : ((Ranges) it).buffered > 0)
                .isPresent();
    }
}
