package dev.firn.core.ledger;

import dev.firn.core.Bindings;
import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Kind;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.Declaration;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.RangeAllocation;
import dev.firn.core.store.RecoveryRequest;
import dev.firn.core.store.Stored;
import dev.firn.core.store.WorkerAllocation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * All that is known of one resource at one moment. Its methods are the pure decisions about the ledger.
 *
 * @param declarations read after the ledger
 * @param orphanCeilingMs where the ledger is blank but there are Leases, the highest of their ceilings
 * @param wentBack whether this replica has seen more than the ledger shows
 */
public record Situation(
        ResourceKey resource,
        Optional<Stored<Ledger>> ledger,
        List<Declaration> declarations,
        OptionalLong orphanCeilingMs,
        boolean wentBack,
        long nowMs,
        History history) {

    /** One write that brings ledger and resource closer to agreeing. */
    sealed interface Step {}

    record Create(Ledger ledger) implements Step {}

    record Update(Ledger next) implements Step {}

    record Stamp(Declaration declaration) implements Step {}

    /** The declaration that the ledger serves: of two namesakes, the one that had the name first. */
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
        return owner().flatMap(owner -> {
            if (owner.spec() instanceof Declaration.Invalid invalid) {
                return Optional.of(invalid.problem());
            }
            boolean frozen = ledger.isPresent() && ledger.get().value().frozen();
            return owner.settings()
                    .flatMap(it -> Adoption.untimely(it, nowMs)
                            .filter(problem -> !frozen)
                            .or(() -> Adoption.premature(it, nowMs)))
                    .map(Reason.InvalidSpec::because);
        });
    }

    /** How the spec differs from the ledger in a frozen setting. */
    public Optional<String> conflict() {
        return ledger.map(Stored::value)
                .filter(Ledger::frozen)
                .flatMap(it -> settings().flatMap(wanted -> FrozenSettings.conflict(it.allocation(), wanted)));
    }

    /** Why nothing can be granted. Meaningful once no step remains. */
    public Optional<Refusal> refusal() {
        if (owner().isEmpty()) {
            return Optional.of(Reason.UnknownResource.because(
                    "Namespace %s has no IdGenerator or SegmentPool named %s. Create one, or correct the name in the pod's %s annotation."
                            .formatted(resource.namespace(), resource.name(), Bindings.ANNOTATION)));
        }
        if (ledger.isEmpty() || !ledger.get().value().declared()) {
            return Optional.of(specProblem()
                    .orElse(Reason.InvalidSpec.because("is not set up yet"))
                    .about(resource));
        }
        Ledger value = ledger.get().value();
        String recover = "Run: firn recover %s -n %s".formatted(resource.name(), resource.namespace());
        return switch (value.doubt()) {
            case Replaced ->
                Optional.of(Reason.LedgerReplaced.because(
                        "%s is held: its ledger was deleted, or restored from a copy, so it may not show every ID issued. %s"
                                .formatted(resource, recover)));
            case Rewound ->
                Optional.of(Reason.RecoveryTooCostly.because(
                        "%s is held after an outage or a restore: safe recovery would skip to %d, over 5%% of the IDs left. %s"
                                .formatted(resource, recovery(value).safeFloor(), recover)));
            case None ->
                value.conflict()
                        .map(conflict -> Reason.FrozenSettingChanged.because(resource + " is held: " + conflict));
        };
    }

    /** Whether the ledger needs no write. */
    public boolean isSettled() {
        return nextStep().isEmpty();
    }

    /** Empty once they agree. */
    Optional<Step> nextStep() {
        if (ledger.isEmpty()) {
            return settings().map(settings -> new Create(blank(settings)));
        }
        String uid = ledger.get().uid();
        Ledger current = ledger.get().value();
        if (current.isBlank() && owner().isEmpty()) {
            return Optional.empty(); // Only its resource can show whether it replaces another.
        }
        // In this order: a doubt is written down before the stamp that showed it is replaced.
        return update(current, doubt(current, uid))
                .or(() -> update(current, remember(current)))
                .or(() -> stamp(uid))
                .or(() -> update(current, recover(current, uid)))
                .or(this::dismissRequest)
                .or(() -> update(current, follow(current, uid)));
    }

    /** Creating a ledger is not a compare-and-swap, since it may have existed before. So a new one grants nothing. */
    private Ledger blank(Settings settings) {
        Allocation allocation = Adoption.initial(settings, nowMs, history);
        return new Ledger("", false, false, nowMs, Ledger.Doubt.None, Optional.empty(), allocation);
    }

    /** The most that an earlier ledger of this name can have allowed. */
    private Allocation worstCase(Settings settings) {
        if (settings instanceof GeneratorSettings generator) {
            return new WorkerAllocation(generator, Math.max(nowMs, orphanCeilingMs.orElse(0)), nowMs, Set.of());
        }
        PoolSettings pool = (PoolSettings) settings;
        return pool.start().isEmpty()
                ? Adoption.initial(pool, nowMs, history)
                : RangeAllocation.startingAt(pool, pool.start().getAsLong(), RangeAllocation.ORIGIN_MS);
    }

    private Ledger doubt(Ledger current, String uid) {
        boolean copied = !current.isBlank() && !current.recordedUid().equals(uid);
        boolean stampedByAnother = owner().flatMap(Declaration::stamp)
                .filter(stamp -> !stamp.equals(uid))
                .isPresent();
        if (current.isBlank() && (stampedByAnother || orphanCeilingMs.isPresent())) {
            Settings settings = settings().orElse(current.allocation().settings());
            return current.withAllocation(worstCase(settings))
                    .withDoubt(Ledger.Doubt.Replaced)
                    .withRecordedUid(uid);
        }
        if (copied || stampedByAnother) {
            return current.withDoubt(Ledger.Doubt.Replaced).withRecordedUid(uid);
        }
        if (current.doubt() == Ledger.Doubt.None && (wentBack || history.isStale(current, nowMs))) {
            return current.withDoubt(Ledger.Doubt.Rewound).withRecordedUid(uid).withHeartbeat(nowMs);
        }
        return current;
    }

    private Ledger remember(Ledger current) {
        return current.doubt() == Ledger.Doubt.None
                ? current
                : recovery(current).remembering();
    }

    private Optional<Step> stamp(String uid) {
        return owner().filter(owner -> !owner.stamp().equals(Optional.of(uid))).map(Stamp::new);
    }

    private Ledger recover(Ledger current, String uid) {
        if (current.doubt() == Ledger.Doubt.None) {
            return current;
        }
        Recovery recovery = recovery(current);
        Optional<RecoveryRequest> request =
                owner().flatMap(Declaration::recoveryRequest).filter(it -> recovery.honours(it, uid));
        if (request.isEmpty() && !recovery.isAutomatic()) {
            return current;
        }
        // Recovery lands only on a ledger written moments before. If it were one write, a late one could land on the
        // same snapshot restored once more, and make that look current.
        return history.isWithinStep(current, nowMs)
                ? recovery.apply(request.map(RecoveryRequest::floor).orElse(OptionalLong.empty()))
                        .withRecordedUid(uid)
                : current.withHeartbeat(nowMs);
    }

    private Optional<Step> dismissRequest() {
        return owner().filter(owner -> owner.recoveryRequest().isPresent()).map(Stamp::new);
    }

    /** Copies the spec into the ledger, and keeps the heartbeat going. */
    private Ledger follow(Ledger current, String uid) {
        Settings own = current.allocation().settings();
        Optional<String> conflict = conflict();
        // An invalid spec changes nothing: it neither starts nor stops a resource, nor lifts a conflict.
        Ledger next = owner().isPresent() && settings().isEmpty()
                ? current
                : current.withDeclaration(owner().isPresent(), conflict);
        if (current.doubt() != Ledger.Doubt.None) {
            return next.withRecordedUid(uid);
        }
        Settings wanted = settings().filter(it -> conflict.isEmpty()).orElse(own);
        if (!current.frozen() && (current.isBlank() || !wanted.equals(own))) {
            next = next.withAllocation(Adoption.initial(wanted, Math.max(nowMs, current.heartbeatMs()), history));
        } else if (!wanted.equals(own) || history.isHeartbeatDue(current, nowMs)) {
            next = next.withAllocation(Adoption.adopt(current.allocation().accrue(nowMs), wanted));
        } else if (next.equals(current)) {
            return current;
        }
        return history.beat(next.withRecordedUid(uid), nowMs);
    }

    private Optional<Settings> settings() {
        return specProblem().isPresent() ? Optional.empty() : owner().flatMap(Declaration::settings);
    }

    private Recovery recovery(Ledger current) {
        return Recovery.of(current, settings(), nowMs, history);
    }

    private static Optional<Step> update(Ledger current, Ledger next) {
        return next.equals(current) ? Optional.empty() : Optional.of(new Update(next));
    }
}
