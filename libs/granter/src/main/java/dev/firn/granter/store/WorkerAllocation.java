package dev.firn.granter.store;

import dev.firn.model.settings.GeneratorSettings;
import java.util.List;
import java.util.Set;

/**
 * What a generator must know when a Lease cannot tell it.
 *
 * @param horizonMs raised before any ceiling passes it
 * @param fenceMs no floor is below it
 * @param usedWorkerIds marked before their first grant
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
