package dev.firn.granter.store;

import dev.firn.model.settings.GeneratorSettings;
import java.util.List;
import java.util.Set;

/**
 * A generator's part of its ledger: what must be known of a workerId when its Lease has been lost.
 *
 * @param horizonMs a time that no window's ceiling has passed. It is raised before a Lease is written
 * @param fenceMs a time below which no new window starts. A recovery raises it
 * @param usedWorkerIds the workerIds that may have been granted. Each is added before its first grant
 */
public record WorkerAllocation(GeneratorSettings settings, long horizonMs, long fenceMs, Set<Integer> usedWorkerIds)
        implements Allocation {
    public WorkerAllocation {
        usedWorkerIds = Set.copyOf(usedWorkerIds);
    }

    /** How many of this cluster's workerIds a pod may be issuing from. */
    public int leased(List<Stored<WorkerLease>> leases, long nowMs) {
        return (int) leases.stream()
                .filter(lease -> settings.ownWorkers().contains(lease.value().workerId())
                        && WorkerLease.liveHolder(lease, nowMs).isPresent())
                .count();
    }

    @Override
    public long highWaterMark() {
        return horizonMs;
    }

    @Override
    public long lowWaterMark() {
        return fenceMs;
    }
}
