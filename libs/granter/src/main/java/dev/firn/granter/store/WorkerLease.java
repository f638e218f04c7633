package dev.firn.granter.store;

import dev.firn.model.protocol.Window;
import java.util.Optional;

/**
 * One workerId's Lease. Every tick below the ceiling may have been issued.
 *
 * @param recordedUid the UID that the Lease had when it was last updated; empty until then
 * @param writtenAtMs by the writer's clock
 */
public record WorkerLease(String recordedUid, Optional<Holder> holder, Window window, long writtenAtMs) {
    /** Creating a Lease is not a compare-and-swap, since it may have existed before. So a new one grants nothing. */
    public static WorkerLease blank(int workerId, long nowMs) {
        return new WorkerLease("", Optional.empty(), new Window(workerId, 0, 0), nowMs);
    }

    /** True of a new Lease and of a restored copy: neither says what was granted. */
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
