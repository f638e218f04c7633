package dev.firn.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.firn.cli.cluster.PodMode;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.OrderingLease;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.WorkerRange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One resource's line in {@code firn status}: whether it is ready, and how full. The component names are those of the
 * JSON output.
 *
 * @param runsOutAt when the resource runs out, for a pool at its average rate so far; null if that is never or after
 *     the year 9999
 * @param runsOutAtMaxRate the earliest time at which a pool can be spent
 * @param orderingLease null unless the resource is a pool with {@code ordering: Global}
 */
record ResourceUsage(
        String namespace,
        String name,
        Kind kind,
        boolean ready,
        String reason,
        String message,
        @Nullable Integer workersLeased,
        @Nullable Integer workers,
        @Nullable String counter,
        @Nullable Double usedPercent,
        @Nullable String runsOutAt,
        @Nullable String runsOutAtMaxRate,
        List<LeaseHolder> holders,
        @Nullable OrderingLeaseHolder orderingLease) {
    private static final long LAST_MS = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    /** The pod that holds a workerId. Its mode is null if the pod is gone, or may not be read. */
    record LeaseHolder(
            int worker, String pod, String until, @Nullable PodMode mode) {}

    /** The gateway replica that was last granted the ordering lease. The pod is null if the ledger names none. */
    record OrderingLeaseHolder(@Nullable String pod) {}

    static ResourceUsage of(
            FirnResource<?, ?> object,
            Optional<IdLedger> ledger,
            List<Stored<WorkerLease>> leases,
            Function<Holder.Pod, @Nullable PodMode> modes,
            long nowMs) {
        Kind kind = Kind.valueOf(object.getKind());
        StatusCondition ready = object.condition(StatusCondition.READY)
                .orElse(new StatusCondition(
                        StatusCondition.READY,
                        "Unknown",
                        "NoStatus",
                        "The operator has not reported on it. Run firn doctor.",
                        0,
                        ""));
        Allocation allocation = ledger.map(it -> it.stored().value().allocation())
                .filter(it -> it.settings().kind() == kind)
                .orElse(null);
        List<LeaseHolder> holders = leases.stream()
                .flatMap(lease -> WorkerLease.liveHolder(lease, nowMs).stream()
                        .map(holder -> new LeaseHolder(
                                lease.value().workerId(),
                                podName(holder),
                                requireNonNull(
                                        time((double) lease.value().window().ceilingMs())),
                                modes.apply(holder.pod()))))
                .toList();
        Occupancy occupancy = new Occupancy(null, null, null, null, null, null);
        if (allocation instanceof WorkerAllocation generator) {
            WorkerRange own = generator.settings().ownWorkers();
            int leased = generator.leased(leases, nowMs);
            occupancy = new Occupancy(
                    leased,
                    own.size(),
                    null,
                    100.0 * leased / own.size(),
                    time((double) generator.settings().layout().endMs()),
                    null);
        } else if (allocation instanceof RangeAllocation pool) {
            long createdAtMs = Instant.parse(ledger.orElseThrow().getMetadata().getCreationTimestamp())
                    .toEpochMilli();
            occupancy = DatedLedger.of(ledger.orElseThrow().stored().value())
                    .map(dated -> periodOccupancy(dated, createdAtMs, nowMs))
                    .orElseGet(() -> poolOccupancy(pool, createdAtMs, nowMs, LAST_MS));
        }
        return new ResourceUsage(
                object.key().namespace(),
                object.key().name(),
                kind,
                ready.status().equals("True"),
                ready.reason(),
                ready.message(),
                occupancy.leased,
                occupancy.workers,
                occupancy.counter,
                occupancy.percent,
                occupancy.runsOutAt,
                occupancy.earliest,
                holders,
                allocation instanceof RangeAllocation pool && pool.settings().ordering() == Ordering.Global
                        ? orderingLeaseHolder(ledger.orElseThrow())
                        : null);
    }

    private static OrderingLeaseHolder orderingLeaseHolder(IdLedger ledger) {
        return new OrderingLeaseHolder(ledger.stored()
                .value()
                .notes()
                .orderingLease()
                .flatMap(OrderingLease::holder)
                .map(ResourceUsage::podName)
                .orElse(null));
    }

    private static String podName(Holder holder) {
        return holder.pod().namespace() + "/" + holder.pod().name();
    }

    /**
     * Returns this usage during an outage. A ready status is then out of date, so the outage replaces it. Any other
     * status still holds.
     */
    ResourceUsage duringOutage(OperatorOutage outage) {
        return !ready
                ? this
                : new ResourceUsage(
                        namespace,
                        name,
                        kind,
                        false,
                        outage.reason(),
                        outage.message(),
                        workersLeased,
                        workers,
                        counter,
                        usedPercent,
                        runsOutAt,
                        runsOutAtMaxRate,
                        holders,
                        orderingLease);
    }

    private record Occupancy(
            @Nullable Integer leased,
            @Nullable Integer workers,
            @Nullable String counter,
            @Nullable Double percent,
            @Nullable String runsOutAt,
            @Nullable String earliest) {}

    /** A dated pool runs out only if it does so within the present period. */
    private static Occupancy periodOccupancy(DatedLedger dated, long createdAtMs, long nowMs) {
        Period period = dated.period();
        long key = period.keyAt(nowMs);
        return poolOccupancy(
                dated.ranges(key, nowMs), Math.max(createdAtMs, period.startMs(key)), nowMs, period.endMs(key));
    }

    private static Occupancy poolOccupancy(RangeAllocation pool, long createdAtMs, long nowMs, long endMs) {
        PoolSettings settings = pool.settings();
        long firstCounter = settings.start().orElse(RangeAllocation.dateLineAt(settings, createdAtMs) + 1) - 1;
        double idsPerMs = (double) Math.max(0, pool.counter() - firstCounter)
                / Math.max(Durations.MINUTE_MS, nowMs - createdAtMs);
        double beyondCredit = Math.max(0, pool.left() - pool.accrue(nowMs).credit());
        return new Occupancy(
                null,
                null,
                Long.toString(pool.counter()),
                100 * pool.usedShare(),
                time(pool.isSpent() ? nowMs : nowMs + pool.left() / idsPerMs, endMs),
                time(nowMs + beyondCredit * 1_000 / settings.maxRate(), endMs));
    }

    private static @Nullable String time(double timeMs) {
        return time(timeMs, LAST_MS);
    }

    private static @Nullable String time(double timeMs, long latestMs) {
        return timeMs <= latestMs
                ? Instant.ofEpochMilli((long) timeMs)
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString()
                : null;
    }
}
