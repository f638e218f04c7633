package dev.firn.operator.reconcile;

import dev.firn.crds.FirnResource;
import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdGeneratorStatus;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.LeaseRules;
import dev.firn.granter.RangePlan;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A resource's status, as a pure function of cluster state. Every replica derives the same one.
 *
 * @param kind of the resource described, which may be the namesake that does not own the ledger
 * @param accessProblem why a Secret or a database cannot be used, or a shared row cannot be closed
 */
record Report(LedgerSnapshot snapshot, Kind kind, List<Stored<WorkerLease>> leases, Optional<Refusal> accessProblem) {
    private static final long LAYOUT_NOTICE_MS = Duration.ofDays(365).toMillis();
    private static final int POOL_NOTICE_PERCENT = 75;

    private record Finding(String type, boolean status, String reason, String message) {}

    IdGeneratorStatus generatorStatus(IdGenerator resource) {
        if (!(allocation().orElse(null) instanceof WorkerAllocation workers)) {
            return new IdGeneratorStatus(conditions(resource), null, null);
        }

        return new IdGeneratorStatus(
                conditions(resource),
                workers.leased(leases, snapshot.nowMs()) + "/"
                        + workers.settings().ownWorkers().size(),
                seconds(workers.settings().layout().endMs()));
    }

    SegmentPoolStatus poolStatus(SegmentPool resource) {
        return allocation().orElse(null) instanceof RangeAllocation ranges
                ? new SegmentPoolStatus(
                        conditions(resource), Long.toString(ranges.counter()), usedPercent(ranges) + "%")
                : new SegmentPoolStatus(conditions(resource), null, null);
    }

    private List<StatusCondition> conditions(FirnResource<?, ?> resource) {
        Finding ready = obstacle()
                .map(refusal -> new Finding(StatusCondition.READY, false, refusal.reason(), refusal.detail()))
                .orElse(new Finding(
                        StatusCondition.READY,
                        true,
                        "Granting",
                        "Pods can draw IDs." + pendingFloor().orElse("")
                                + catchingUp().orElse("")));
        return Stream.concat(Stream.of(ready), allocation().map(this::runningOut).stream())
                .map(finding -> condition(finding, resource))
                .toList();
    }

    /** Whether the status will change by itself, or by something that the operator does not watch. */
    boolean isPassing() {
        return accessProblem.isPresent()
                || pendingFloor().isPresent()
                || snapshot.specProblem().filter(it -> it.is(Reason.NameTaken)).isPresent()
                || obstacle().filter(it -> it.is(Reason.Recovering)).isPresent();
    }

    private Optional<String> pendingFloor() {
        return ledger().filter(it -> snapshot.clockMs() < it.floorInEffectAtMs())
                .map(it -> " Running pods may go on with what they fetched earlier until %s."
                        .formatted(seconds(it.floorInEffectAtMs())));
    }

    private Optional<String> catchingUp() {
        return ledger().map(it -> it.notes().catchUpAtMs())
                .filter(atMs -> snapshot.clockMs() < atMs)
                .map(atMs ->
                        " The control plane's clock stepped back, so until %s a pool earns half its maxRate, and snowflakes may be stamped ahead."
                                .formatted(seconds(atMs)));
    }

    private Optional<Refusal> obstacle() {
        ResourceKey resource = snapshot.resource();
        Optional<Kind> other = snapshot.owner().map(Declaration::kind).filter(owner -> owner != kind);
        return other.map(owner -> Reason.NameTaken.because(
                        "%s %s had this name first, and the two kinds share their names. Rename this one."
                                .formatted(owner, resource)))
                .or(() -> snapshot.specProblem().map(problem -> problem.about(resource)))
                .or(() -> accessProblem
                        .filter(problem -> snapshot.rowToClose().isPresent())
                        .map(this::withWayPastRow))
                .or(snapshot::refusal)
                .or(() -> accessProblem)
                .or(() -> allocation().flatMap(this::allocationObstacle));
    }

    private Refusal withWayPastRow(Refusal problem) {
        return problem.is(Reason.FrozenSettingChanged)
                ? problem
                : new Refusal(
                        problem.reason(),
                        "%s If the database is gone for good, run: firn start %s -n %s --above HIGHEST_ID"
                                .formatted(
                                        problem.detail(),
                                        snapshot.resource().name(),
                                        snapshot.resource().namespace()),
                        problem.retryAfterMs());
    }

    private Optional<Refusal> allocationObstacle(Allocation allocation) {
        if (allocation instanceof RangeAllocation ranges) {
            return ranges.isSpent()
                    ? Optional.of(RangePlan.spent(snapshot.resource(), ranges.settings()))
                    : Optional.empty();
        }
        // The refusal counts down, which would rewrite the status at every look.
        return new LeaseRules((WorkerAllocation) allocation, snapshot.nowMs())
                .obstacle(snapshot.resource())
                .map(refusal -> refusal.is(Reason.Recovering)
                        ? Reason.Recovering.because("%s is moving past IDs that may have been issued, up to %s. Wait."
                                .formatted(snapshot.resource(), seconds(allocation.lowWaterMark())))
                        : refusal);
    }

    private Finding runningOut(Allocation allocation) {
        if (allocation instanceof RangeAllocation ranges && usedPercent(ranges) >= POOL_NOTICE_PERCENT) {
            return new Finding(
                    StatusCondition.RUNNING_OUT,
                    true,
                    "PoolNearlySpent",
                    "At least %d%% of the IDs up to %d are gone. Raise spec.max, or move to a new pool."
                            .formatted(POOL_NOTICE_PERCENT, ranges.settings().max()));
        }
        if (allocation instanceof WorkerAllocation workers
                && workers.settings().layout().endMs() - snapshot.nowMs() < LAYOUT_NOTICE_MS) {
            return new Finding(
                    StatusCondition.RUNNING_OUT,
                    true,
                    "LayoutEnding",
                    "The layout runs out at %s. Move to a new generator or a pool before then."
                            .formatted(seconds(workers.settings().layout().endMs())));
        }
        return new Finding(StatusCondition.RUNNING_OUT, false, "PlentyLeft", "It is not close to running out.");
    }

    private Optional<Ledger> ledger() {
        return snapshot.ledger().map(Stored::value);
    }

    private Optional<Allocation> allocation() {
        return ledger().map(Ledger::allocation)
                .filter(allocation -> allocation.settings().kind() == kind);
    }

    /** The transition time moves only when the status flips. */
    private StatusCondition condition(Finding finding, FirnResource<?, ?> resource) {
        String status = finding.status ? "True" : "False";
        String since = resource.condition(finding.type)
                .filter(was -> was.status().equals(status))
                .map(StatusCondition::lastTransitionTime)
                .orElse(seconds(snapshot.clockMs()));
        return new StatusCondition(
                finding.type,
                status,
                finding.reason,
                finding.message,
                resource.getMetadata().getGeneration(),
                since);
    }

    private static int usedPercent(RangeAllocation ranges) {
        return ranges.isSpent() ? 100 : (int) Math.min(99, 100 * ranges.usedShare());
    }

    private static String seconds(long timeMs) {
        return Instant.ofEpochMilli(timeMs).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
