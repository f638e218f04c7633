package dev.firn.granter.store;

import dev.firn.model.protocol.Window;
import java.util.Optional;

/**
 * One workerId's Lease. Every tick below the window's ceiling may have been issued.
 *
 * @param recordedUid the UID that the Lease had when it was last updated. It is empty until then, and a copy from a
 *     backup has another UID
 * @param writtenAtMs when it was written, by the writer's clock
 */
public record WorkerLease(String recordedUid, Optional<Holder> holder, Window window, long writtenAtMs) {
    /** A new Lease, which grants nothing. Creating one is not a compare-and-swap, since it may have existed before. */
    public static WorkerLease blank(int workerId, long nowMs) {
        return new WorkerLease("", Optional.empty(), new Window(workerId, 0, 0), nowMs);
    }

    /** Whether the Lease is new or a restored copy. Neither says what was granted. */
    public static boolean isBlank(Stored<WorkerLease> lease) {
        return !lease.value().recordedUid().equals(lease.uid());
    }

    /** The holder, while it may still be issuing. */
    public static Optional<Holder> liveHolder(Stored<WorkerLease> lease, long nowMs) {
        return isBlank(lease) || lease.value().window().ceilingMs() <= nowMs
                ? Optional.empty()
                : lease.value().holder();
    }

    public int workerId() {
        return window.workerId();
    }
}
