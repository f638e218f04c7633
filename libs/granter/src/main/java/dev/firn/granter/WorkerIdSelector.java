package dev.firn.granter;

import static java.util.Objects.requireNonNull;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.WorkerRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks which workerId to try for each holder of a batch. The choice affects speed and how true the timestamps are, but
 * never uniqueness: whatever it picks must still pass {@link LeaseRules} and a compare-and-swap.
 */
final class WorkerIdSelector {
    /** A pod needs a second workerId only after it has lost its checkpoint. */
    private static final int MAX_LIVE_GRANTS_PER_POD = 3;

    /**
     * A Lease that was just created is left to its creator for this long, since another replica would have to start it
     * at the horizon, which lies in the future.
     */
    private static final long BLANK_GRACE_MS = 15_000;

    /** Each request picks at random among this many of the lowest free workerIds, so that replicas seldom collide. */
    private static final int SPREAD = 8;

    private static final int MAX_SETTLED_PER_ROUND = 16;

    sealed interface Pick {}

    record Try(int workerId) implements Pick {}

    record Refuse(Refusal refusal) implements Pick {}

    private final ResourceKey resource;
    private final WorkerAllocation allocation;
    private final Map<Integer, Stored<WorkerLease>> leases;
    private final long nowMs;
    private final long clockMs;
    private final int requestCount;
    private final RandomGenerator random;
    private final Set<Integer> taken = new HashSet<>();
    private final List<Holder> picked = new ArrayList<>();

    WorkerIdSelector(
            ResourceKey resource,
            WorkerAllocation allocation,
            Map<Integer, Stored<WorkerLease>> leases,
            long nowMs,
            long clockMs,
            int requestCount,
            RandomGenerator random) {
        this.clockMs = clockMs;
        this.requestCount = requestCount;
        this.resource = resource;
        this.allocation = allocation;
        this.leases = leases;
        this.nowMs = nowMs;
        this.random = random;
    }

    /** Finds the workerId that the holder has already, also if the reply that told it so was lost. */
    OptionalInt own(Holder holder) {
        OptionalInt own = leases.values().stream()
                .filter(lease -> LeaseRules.isHeldBy(lease, holder))
                .map(Stored::value)
                .filter(lease -> allocation.settings().ownWorkers().contains(lease.workerId()))
                .sorted(Comparator.comparingLong(lease -> -lease.window().ceilingMs()))
                .mapToInt(WorkerLease::workerId)
                .findFirst();
        own.ifPresent(taken::add);
        return own;
    }

    /** Picks a free workerId, and a different one on each call. */
    Pick free(Holder holder) {
        long live = Stream.concat(
                        picked.stream(),
                        leases.values().stream().flatMap(lease -> WorkerLease.liveHolder(lease, nowMs).stream()))
                .filter(other -> other.pod().equals(holder.pod()))
                .count();
        if (live >= MAX_LIVE_GRANTS_PER_POD) {
            return new Refuse(Reason.TooManyGrants.because(
                    "This pod already holds %d workerIds of %s. Wait for one to expire, or replace the pod."
                            .formatted(live, resource)));
        }
        List<Integer> candidates = candidates();
        if (candidates.isEmpty()) {
            return new Refuse(Reason.NoFreeWorker.because(
                    "All %d workerIds of %s are leased. This pod gets one when another stops or its lease ends. To run more at once, widen spec.workers or use a generator with more workerBits."
                            .formatted(allocation.settings().ownWorkers().size(), resource)));
        }
        int workerId = candidates.get(random.nextInt(candidates.size()));
        taken.add(workerId);
        picked.add(holder);
        return new Try(workerId);
    }

    /**
     * Lists some used workerIds whose Lease was deleted or restored. Each is free again once {@link LeaseRules#settle}
     * has rewritten its Lease.
     */
    List<Integer> lost() {
        return allocation.usedWorkerIds().stream()
                .filter(workerId -> allocation.settings().ownWorkers().contains(workerId) && isUnwritten(workerId))
                .sorted()
                .limit(MAX_SETTLED_PER_ROUND)
                .toList();
    }

    /** Lists the workerIds that can be used at once or, if there is none, the one that can be used soonest. */
    private List<Integer> candidates() {
        WorkerRange range = allocation.settings().ownWorkers();
        long soonMs = Math.max(clockMs + allocation.settings().clock().maxLeadMs(), allocation.fenceMs());
        List<Integer> ready = IntStream.rangeClosed(range.min(), range.max())
                .filter(workerId -> !taken.contains(workerId) && startMs(workerId) <= soonMs)
                .limit((long) SPREAD * requestCount)
                .boxed()
                .toList();
        if (!ready.isEmpty()) {
            return ready;
        }
        return leases.keySet().stream()
                .filter(workerId -> range.contains(workerId) && !taken.contains(workerId))
                .filter(workerId -> startMs(workerId) < Long.MAX_VALUE)
                .min(Comparator.comparingLong(this::startMs))
                .stream()
                .toList();
    }

    /** The time at which a new holder of this workerId would start, or {@code Long.MAX_VALUE} if it is not free. */
    private long startMs(int workerId) {
        if (isUnwritten(workerId)) {
            return allocation.usedWorkerIds().contains(workerId) ? Long.MAX_VALUE : 0;
        }
        Stored<WorkerLease> lease = requireNonNull(leases.get(workerId));
        return WorkerLease.isBlank(lease)
                        || WorkerLease.liveHolder(lease, nowMs).isPresent()
                ? Long.MAX_VALUE
                : lease.value().window().ceilingMs();
    }

    /** Whether the workerId has no Lease, or a blank one that no other replica is about to write. */
    private boolean isUnwritten(int workerId) {
        Stored<WorkerLease> lease = leases.get(workerId);
        if (lease == null) {
            return true;
        }
        boolean justCreated =
                lease.value().recordedUid().isEmpty() && nowMs - lease.value().writtenAtMs() < BLANK_GRACE_MS;
        return WorkerLease.isBlank(lease) && !justCreated;
    }
}
