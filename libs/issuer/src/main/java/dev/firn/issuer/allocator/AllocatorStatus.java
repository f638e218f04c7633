package dev.firn.issuer.allocator;

import dev.firn.model.ResourceKey;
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
 * @param problem why the last request for a grant failed, if it did
 */
public record AllocatorStatus(ResourceKey resource, Optional<Holdings> holdings, Optional<Refusal> problem) {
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

    /** The resource's kind, which the first grant shows. */
    public Optional<Kind> kind() {
        return holdings.map(it -> it instanceof Snowflakes ? Kind.IdGenerator : Kind.SegmentPool);
    }

    /** Says why it has no IDs, if it has none. */
    public Optional<Refusal> shortage() {
        return hasIds() ? Optional.empty() : Optional.of(problem.orElseGet(() -> awaitingGrant(resource)));
    }

    /** Whether it has a grant with IDs left in it. */
    public boolean hasIds() {
        return holdings.filter(it -> it instanceof Snowflakes snowflakes
                        ? snowflakes.window.isPresent()
                        : ((Ranges) it).buffered > 0)
                .isPresent();
    }
}
