package dev.firn.granter.ledger;

import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.granter.store.Stored;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A ledger, its resource and the evidence about it, as read at one moment, and what they mean for pods. {@link
 * LedgerPlanner} decides from it what to write.
 *
 * @param declarations read after the ledger
 * @param clockMs the control plane's time, read last
 */
public record LedgerSnapshot(
        ResourceKey resource,
        Optional<Stored<Ledger>> ledger,
        List<Declaration> declarations,
        LedgerEvidence evidence,
        long clockMs,
        HeartbeatPolicy heartbeats) {
    /** The time that the ledger's rules go by. */
    public long nowMs() {
        return ledger.map(stored -> stored.value().timeAt(clockMs)).orElse(clockMs);
    }

    /**
     * The resource that the ledger serves. If a generator and a pool have the same name, it is the one that had it
     * first.
     */
    public Optional<Declaration> owner() {
        Optional<Kind> served =
                ledger.map(stored -> stored.value().allocation().settings().kind());
        return declarations.stream()
                .min(Comparator.comparing((Declaration it) -> !served.equals(Optional.of(it.kind())))
                        .thenComparing(Declaration::createdAtMs)
                        .thenComparing(Declaration::kind));
    }

    /** What is wrong with the spec. A ledger keeps its last good settings meanwhile. */
    public Optional<Refusal> specProblem() {
        return owner().flatMap(owner -> owner.spec() instanceof Declaration.Invalid invalid
                ? Optional.of(invalid.problem())
                : owner.settings().flatMap(this::problemWith));
    }

    /** How the spec differs from the ledger in a frozen setting. */
    public Optional<String> conflict() {
        return frozenConflict()
                .or(() -> rowToClose()
                        .map(handover ->
                                "spec.store is gone, so the operator is closing its row to other systems. If that database is gone for good, run: firn start %s -n %s --above HIGHEST_ID"
                                        .formatted(resource.name(), resource.namespace())));
    }

    /** The shared row that must be closed before the pool can go on without it. */
    public Optional<RowHandover> rowToClose() {
        boolean waived = owner().flatMap(Declaration::confirmation)
                .filter(it -> it.above().isPresent())
                .isPresent();
        return ledger.filter(it -> !waived && frozenConflict().isEmpty())
                .flatMap(it -> settings().flatMap(wanted -> RowHandover.of(it.value(), wanted)))
                .filter(handover -> !evidence.closedRow().equals(Optional.of(handover)));
    }

    /** Says why nothing can be granted, if so. The answer is meaningful once {@link #isSettled} is true. */
    public Optional<Refusal> refusal() {
        if (owner().isEmpty()) {
            return Optional.of(Reason.UnknownResource.because(
                    "Namespace %s has no IdGenerator or SegmentPool named %s. Create one, or correct the name in the pod's %s annotation."
                            .formatted(resource.namespace(), resource.name(), Bindings.ANNOTATION)));
        }
        Optional<Ledger> value = ledger.map(Stored::value);
        if (value.filter(Ledger::declared).isEmpty() && settings().isEmpty()) {
            return specProblem().map(problem -> problem.about(resource));
        }
        return value.flatMap(this::hold)
                .or(() -> value.filter(Ledger::declared).isPresent()
                        ? Optional.empty()
                        : Optional.of(
                                Reason.InvalidSpec.because("is not set up yet").about(resource)));
    }

    /** Whether the ledger needs no write. */
    public boolean isSettled() {
        return new LedgerPlanner(this).nextStep().isEmpty();
    }

    static Refusal awaitingHolders(ResourceKey resource) {
        return Reason.Recovering.because(
                "%s is waiting for running pods to check in after an outage of the operator, and grants again within %d s. Wait."
                        .formatted(resource, Request.CheckIn.HEARD_WITHIN_MS / 1_000));
    }

    /** The settings that the ledger should have, or empty if the spec has a problem. */
    Optional<Settings> settings() {
        return spec().map(Declaration.Valid::settings);
    }

    LedgerRecovery recovery(Ledger current) {
        return LedgerRecovery.of(current, spec(), clockMs, heartbeats);
    }

    /** The ID that a confirmation or a moved name is about to make a pool with a {@code start} skip to; 0 if none. */
    long pendingFloor() {
        long confirmed = owner().flatMap(Declaration::confirmation)
                .map(it -> it.above().orElse(0))
                .orElse(0L);
        return settings()
                .filter(it -> it instanceof PoolSettings pool && pool.countsFromStart())
                .map(pool -> Math.max(confirmed, nameHandover(pool).floor()))
                .orElse(0L);
    }

    NameHandover nameHandover(Settings wanted) {
        Map<String, Long> held = ledger.map(it -> it.value().notes().names()).orElse(Map.of());
        return new NameHandover(
                resource,
                held,
                ledger.filter(it -> it.value().declared()).isPresent(),
                wanted,
                evidence.sharedNameLedgers(),
                clockMs,
                heartbeats);
    }

    /** The widest marks that were left by a ledger other than the present one. */
    List<Mark> foreignMarks() {
        return Stream.concat(evidence.widest().stream(), owner().flatMap(Declaration::mark).stream())
                .filter(mark ->
                        ledger.filter(it -> it.uid().equals(mark.ledgerUid())).isEmpty())
                .toList();
    }

    private Optional<Declaration.Valid> spec() {
        return owner().filter(it -> specProblem().isEmpty())
                .flatMap(Declaration::validSpec)
                .map(valid -> ledger.map(it -> valid.keepingRateOf(it.value())).orElse(valid));
    }

    private Optional<Refusal> problemWith(Settings wanted) {
        boolean frozen = ledger.filter(it -> it.value().frozen()).isPresent();
        boolean blank = ledger.filter(it -> !it.value().isBlank()).isEmpty();
        return AllocationRules.validateNewResource(wanted, nowMs())
                .filter(problem -> !frozen)
                .or(() -> AllocationRules.validateAbove(wanted, nowMs()))
                .map(Reason.InvalidSpec::because)
                .or(() -> foreignMarks().stream()
                        .filter(mark -> blank)
                        .flatMap(mark -> FrozenSettings.conflict(mark, wanted).stream())
                        .findFirst()
                        .map(Reason.FrozenSettingChanged::because))
                .or(() -> nameHandover(wanted).problem());
    }

    private Optional<String> frozenConflict() {
        return ledger.map(Stored::value)
                .filter(Ledger::frozen)
                .flatMap(it -> settings().flatMap(wanted -> FrozenSettings.conflict(it.allocation(), wanted)));
    }

    private Optional<Refusal> hold(Ledger value) {
        String target = "%s -n %s".formatted(resource.name(), resource.namespace());
        if (value.isAfterOutage()) {
            return Optional.of(awaitingHolders(resource));
        }
        return switch (value.recoveryCause()) {
            case Replaced ->
                Optional.of(Reason.LedgerReplaced.because(
                        "%s is held: its ledger was deleted, or restored from a copy, so it may not show every ID issued. Run: firn recover %s"
                                .formatted(resource, target)));
            case Rewound ->
                Optional.of(Reason.RecoveryTooCostly.because(
                        "%s is held because etcd may have been restored: %s. To see the choices, run: firn recover %s"
                                .formatted(
                                        resource,
                                        recovery(value).excessiveCost().orElse("it is about to recover"),
                                        target)));
            case None ->
                value.conflict()
                        .map(conflict -> Reason.FrozenSettingChanged.because(resource + " is held: " + conflict))
                        .or(() -> value.isUnconfirmed() ? Optional.of(unconfirmed(value, target)) : Optional.empty());
        };
    }

    private Refusal unconfirmed(Ledger value, String target) {
        return Reason.StartUnconfirmed.because(
                "%1$s would begin at %2$d, and this cluster cannot tell whether it has issued IDs before. If no ID from %2$d on is in use, run: firn start %3$s (or: kubectl annotate segmentpool %3$s %4$s=%5$s). Otherwise stop what issued them, and add --above with the highest."
                        .formatted(
                                resource,
                                DatedLedger.present(value, nowMs()).highWaterMark() + 1,
                                target,
                                StartConfirmation.ANNOTATION,
                                owner().orElseThrow().uid()));
    }
}
