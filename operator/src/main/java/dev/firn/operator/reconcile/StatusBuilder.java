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
import dev.firn.granter.store.DatedLedger;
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
import dev.firn.model.settings.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds a resource's status as a pure function of the cluster's state, so that every replica builds the same one.
 *
 * @param kind the kind of the resource described. If both kinds have this name, it may be the one that does not own the
 *     ledger.
 * @param accessProblem why a Secret or a database cannot be used, or why a shared SQL row cannot be closed
 */
record StatusBuilder(
        LedgerSnapshot snapshot, Kind kind, List<Stored<WorkerLease>> leases, Optional<Refusal> accessProblem) {
    private static final long LAYOUT_NOTICE_MS = Duration.ofDays(365).toMillis();
    private static final int POOL_NOTICE_PERCENT = 75;

    private record ConditionState(String type, boolean status, String reason, String message) {
        static ConditionState notReady(Refusal problem) {
            return new ConditionState(StatusCondition.READY, false, problem.reason(), problem.detail());
        }
    }

    /** Builds the Ready condition of a resource that could not be reconciled at all. */
    static StatusCondition notReady(FirnResource<?, ?> resource, Refusal problem, long clockMs) {
        return condition(ConditionState.notReady(problem), resource, clockMs);
    }

    IdGeneratorStatus generatorStatus(IdGenerator resource) {
        if (!(allocation().orElse(null) instanceof WorkerAllocation workers)) {
            return new IdGeneratorStatus(conditions(resource), null, null);
        }

        return new IdGeneratorStatus(
                conditions(resource),
                workers.leased(leases, snapshot.nowMs()) + "/"
                        + workers.settings().ownWorkers().size(),
                timestamp(workers.settings().layout().endMs()));
    }

    SegmentPoolStatus poolStatus(SegmentPool resource) {
        return allocation().orElse(null) instanceof RangeAllocation ranges
                ? new SegmentPoolStatus(
                        conditions(resource), Long.toString(ranges.counter()), usedPercent(ranges) + "%")
                : new SegmentPoolStatus(conditions(resource), null, null);
    }

    private List<StatusCondition> conditions(FirnResource<?, ?> resource) {
        ConditionState ready = readyProblem()
                .map(ConditionState::notReady)
                .orElse(new ConditionState(
                        StatusCondition.READY,
                        true,
                        "Granting",
                        "Pods can draw IDs." + floorNotice().orElse("")
                                + clockStepNotice().orElse("")));
        return Stream.concat(Stream.of(ready), allocation().map(this::runningOut).stream())
                .map(state -> condition(state, resource, snapshot.clockMs()))
                .toList();
    }

    /** Returns whether the status can change with time alone, or through something that the operator does not watch. */
    boolean needsPolling() {
        return accessProblem.isPresent()
                || (period().isPresent() && readyProblem().isPresent())
                || floorNotice().isPresent()
                || snapshot.specProblem().filter(it -> it.is(Reason.NameTaken)).isPresent()
                || readyProblem().filter(it -> it.is(Reason.Recovering)).isPresent();
    }

    private Optional<String> floorNotice() {
        return ledger().filter(it -> snapshot.clockMs() < it.floorInEffectAtMs())
                .map(it -> " Running pods may go on with what they fetched earlier until %s."
                        .formatted(timestamp(it.floorInEffectAtMs())));
    }

    private Optional<String> clockStepNotice() {
        return ledger().map(it -> it.notes().catchUpAtMs())
                .filter(atMs -> snapshot.clockMs() < atMs)
                .map(atMs ->
                        " The control plane's clock stepped back, so until %s a pool earns half its maxRate, and snowflakes may be stamped ahead."
                                .formatted(timestamp(atMs)));
    }

    private Optional<Refusal> readyProblem() {
        ResourceKey resource = snapshot.resource();
        Optional<Kind> other = snapshot.owner().map(Declaration::kind).filter(owner -> owner != kind);
        return other.map(owner -> Reason.NameTaken.because(
                        "%s %s had this name first, and the two kinds share their names. Rename this one."
                                .formatted(owner, resource)))
                .or(() -> snapshot.specProblem().map(problem -> problem.about(resource)))
                .or(() -> accessProblem
                        .filter(problem -> snapshot.rowToClose().isPresent())
                        .map(this::withLostDatabaseRemedy))
                .or(snapshot::refusal)
                .or(() -> accessProblem)
                .or(() -> allocation().flatMap(this::allocationProblem));
    }

    private Refusal withLostDatabaseRemedy(Refusal problem) {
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

    private Optional<Refusal> allocationProblem(Allocation allocation) {
        if (allocation instanceof RangeAllocation ranges) {
            return ranges.isSpent()
                    ? Optional.of(
                            period().map(it -> Refusal.periodSpent(snapshot.resource(), it, it.keyAt(snapshot.nowMs())))
                                    .orElseGet(() -> RangePlan.spent(snapshot.resource(), ranges.settings())))
                    : Optional.empty();
        }
        // The usual message counts down, which would rewrite the status at every reconciliation.
        return new LeaseRules((WorkerAllocation) allocation, snapshot.nowMs())
                .obstacle(snapshot.resource())
                .map(refusal -> refusal.is(Reason.Recovering)
                        ? Reason.Recovering.because("%s is moving past IDs that may have been issued, up to %s. Wait."
                                .formatted(snapshot.resource(), timestamp(allocation.lowWaterMark())))
                        : refusal);
    }

    private ConditionState runningOut(Allocation allocation) {
        if (allocation instanceof RangeAllocation ranges
                && usedPercent(ranges) >= POOL_NOTICE_PERCENT
                && period().isPresent()) {
            Period period = period().get();
            return new ConditionState(
                    StatusCondition.RUNNING_OUT,
                    true,
                    "PeriodNearlySpent",
                    "At least %d%% of this period's %d numbers are gone, and the next begins at %s. For more room, move to a pool with more spec.period.digits."
                            .formatted(
                                    POOL_NOTICE_PERCENT,
                                    period.capacity(),
                                    timestamp(period.endMs(period.keyAt(snapshot.nowMs())))));
        }
        if (allocation instanceof RangeAllocation ranges && usedPercent(ranges) >= POOL_NOTICE_PERCENT) {
            return new ConditionState(
                    StatusCondition.RUNNING_OUT,
                    true,
                    "PoolNearlySpent",
                    "At least %d%% of the IDs up to %d are gone. Raise spec.max, or move to a new pool."
                            .formatted(POOL_NOTICE_PERCENT, ranges.settings().max()));
        }
        if (allocation instanceof WorkerAllocation workers
                && workers.settings().layout().endMs() - snapshot.nowMs() < LAYOUT_NOTICE_MS) {
            return new ConditionState(
                    StatusCondition.RUNNING_OUT,
                    true,
                    "LayoutEnding",
                    "The layout runs out at %s. Move to a new generator or a pool before then."
                            .formatted(timestamp(workers.settings().layout().endMs())));
        }
        return new ConditionState(StatusCondition.RUNNING_OUT, false, "PlentyLeft", "It is not close to running out.");
    }

    private Optional<Period> period() {
        return ledger().flatMap(DatedLedger::of).map(DatedLedger::period);
    }

    private Optional<Ledger> ledger() {
        return snapshot.ledger().map(Stored::value);
    }

    private Optional<Allocation> allocation() {
        return ledger().map(ledger -> DatedLedger.present(ledger, snapshot.nowMs()))
                .filter(allocation -> allocation.settings().kind() == kind);
    }

    /** A condition's transition time moves only when it flips between True and False. */
    private static StatusCondition condition(ConditionState state, FirnResource<?, ?> resource, long clockMs) {
        String status = state.status ? "True" : "False";
        String since = resource.condition(state.type)
                .filter(was -> was.status().equals(status))
                .map(StatusCondition::lastTransitionTime)
                .orElse(timestamp(clockMs));
        return new StatusCondition(
                state.type,
                status,
                state.reason,
                state.message,
                resource.getMetadata().getGeneration(),
                since);
    }

    private static int usedPercent(RangeAllocation ranges) {
        return ranges.isSpent() ? 100 : (int) Math.min(99, 100 * ranges.usedShare());
    }

    private static String timestamp(long timeMs) {
        return Instant.ofEpochMilli(timeMs).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
