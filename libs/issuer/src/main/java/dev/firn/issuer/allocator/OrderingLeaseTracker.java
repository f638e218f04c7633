package dev.firn.issuer.allocator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.firn.model.Clock;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Request;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a gateway replica knows of a pool's ordering lease, and when it must ask again. Not thread-safe. */
final class OrderingLeaseTracker {
    /** Monotonic time stands still while a machine is suspended. So the lease is doubted if the wall clock has moved this much against it. */
    private static final long MAX_CLOCK_JUMP_MS = 500;

    /** The least time between two questions about a holder that does not answer. */
    private static final long MIN_POLL_MS = 100;

    private final Clock clock;
    private @Nullable OrderingLeaseNotice latest;
    private long sentAtMonotonicMs = Long.MIN_VALUE;
    private long wallOffsetAtSendMs;
    private long wallOffsetOfLastRequestMs;
    private long firstSeenAtMonotonicMs;
    private long askAtMonotonicMs = Long.MIN_VALUE;

    OrderingLeaseTracker(Clock clock) {
        this.clock = clock;
    }

    /** Whether this replica may issue now. The lease counts from when its renewal was sent, since the reply may have been delayed. */
    boolean isHeld() {
        if (!isOwn()) {
            return false;
        }
        long nowMs = clock.monotonicMs();
        return nowMs - sentAtMonotonicMs < OrderingLeaseNotice.VALID_MS
                && Math.abs(clock.wallMs() - nowMs - wallOffsetAtSendMs) < MAX_CLOCK_JUMP_MS;
    }

    /** The other replica that held the lease when the operator last answered. */
    Optional<Peer> holderElsewhere() {
        return latest == null || latest.isOwn() ? Optional.empty() : latest.peer();
    }

    /** Whether the operator gave this credential to the replicas that forward to this one. */
    boolean isCredential(String presented) {
        return latest != null
                && latest.isOwn()
                && latest.peer()
                        .filter(own ->
                                MessageDigest.isEqual(own.credential().getBytes(UTF_8), presented.getBytes(UTF_8)))
                        .isPresent();
    }

    AllocatorStatus.OrderingRole role() {
        if (isHeld()) {
            return AllocatorStatus.OrderingRole.Issuing;
        }
        return holderElsewhere().isPresent()
                ? AllocatorStatus.OrderingRole.Forwarding
                : AllocatorStatus.OrderingRole.Waiting;
    }

    /** How long until the next request is due. */
    long dueInMs() {
        return latest == null || (isOwn() && !isHeld()) ? 0 : Math.max(0, askAtMonotonicMs - clock.monotonicMs());
    }

    /** Builds the next request, and counts it as sent. */
    Request.OrderedGrant request(Request.Grant grant, boolean wantsRange, String address) {
        wallOffsetOfLastRequestMs = wallOffsetMs();
        boolean hasExpired = latest != null
                && !isOwn()
                && clock.monotonicMs() - firstSeenAtMonotonicMs >= OrderingLeaseNotice.EXPIRY_MS;
        return new Request.OrderedGrant(
                grant, wantsRange, address, hasExpired ? requireNonNull(latest).renewalId() : "");
    }

    /** Takes the answer to the latest request. */
    void accept(OrderingLeaseNotice notice, long requestSentAtMonotonicMs) {
        long nowMs = clock.monotonicMs();
        // Another's renewal counts from when it was first seen, which is after its holder sent it.
        if (latest == null || !latest.renewalId().equals(notice.renewalId())) {
            firstSeenAtMonotonicMs = nowMs;
        }
        latest = notice;
        sentAtMonotonicMs = requestSentAtMonotonicMs;
        wallOffsetAtSendMs = wallOffsetOfLastRequestMs;
        askAtMonotonicMs = notice.isOwn()
                ? requestSentAtMonotonicMs + OrderingLeaseNotice.RENEW_MS
                : Math.min(
                        requestSentAtMonotonicMs + OrderingLeaseNotice.POLL_MS,
                        Math.max(nowMs + MIN_POLL_MS, firstSeenAtMonotonicMs + OrderingLeaseNotice.EXPIRY_MS));
    }

    /** Brings the next question forward, since the holder did not serve a request and may have released the lease. */
    void doubtHolder() {
        if (latest != null && !isOwn()) {
            askAtMonotonicMs = Math.min(askAtMonotonicMs, sentAtMonotonicMs + MIN_POLL_MS);
        }
    }

    private boolean isOwn() {
        return latest != null && latest.isOwn();
    }

    private long wallOffsetMs() {
        return clock.wallMs() - clock.monotonicMs();
    }
}
