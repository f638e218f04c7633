package dev.firn.model.protocol;

import java.util.Optional;

/**
 * What the operator tells a gateway replica about a pool's ordering lease. Only the holder of that lease may issue the IDs of a
 * pool with {@code ordering: Global}.
 *
 * <p>No two clocks are ever compared. The holder stops {@link #VALID_MS} after it sent its last renewal. Another replica takes over
 * once it has seen the same renewal for {@link #EXPIRY_MS}. The difference allows for clocks that run at different rates.
 *
 * @param renewalId new at each write of the lease
 * @param isOwn whether the replica that asked holds the lease
 * @param peer how to reach the holder. It is empty if the holder is unknown, as after a recovery
 * @param floor IDs up to this one were granted before the holder took over, and must not be issued any more
 */
public record OrderingLeaseNotice(String renewalId, boolean isOwn, Optional<Peer> peer, long floor) {
    /** The most that a crash of the holder costs: {@link #POLL_MS} to see its last renewal, and then {@link #EXPIRY_MS}. */
    public static final long DURATION_MS = 10_000;

    public static final long POLL_MS = 1_000;
    public static final long EXPIRY_MS = DURATION_MS - POLL_MS;
    public static final long VALID_MS = 7_000;
    public static final long RENEW_MS = 2_000;
}
