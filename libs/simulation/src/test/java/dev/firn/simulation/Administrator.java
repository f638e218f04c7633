package dev.firn.simulation;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** Edits, deletes and re-creates objects. Each act returns false if it is not possible, or not covered, just now. */
final class Administrator {
    private static final long ROUNDS_PERIOD_MS = 20_000;

    private final World world;
    private final ApiServer api;
    private final MemoryStore store;
    private final GitSpec spec;
    private final Backups backups;
    private final SharedRow row;
    private boolean busy;

    /** While busy with a handover, it still does what the status asks for. */
    private boolean watching;

    Administrator(World world, ApiServer api, GitSpec spec, Backups backups, SharedRow row) {
        this.world = world;
        this.api = api;
        this.store = api.store;
        this.spec = spec;
        this.backups = backups;
        this.row = row;
        if (spec.layout().isPresent() && world.random().oneIn(3)) {
            store.declare(World.BYSTANDER, PoolSettings.DEFAULT);
        }
        apply();
        makeRounds();
    }

    boolean isBusy() {
        return busy;
    }

    void apply() {
        declare(spec.settings());
    }

    boolean editSpec() {
        if (!isIdle() || backups.isSpecUnread()) {
            return false;
        }
        spec.edit();
        apply();
        return true;
    }

    /** Sometimes the ledger is lost before the edit is undone. */
    boolean editFrozenSetting() {
        if (!isIdle()
                || backups.isSpecUnread()
                || api.ledger().filter(Ledger::frozen).isEmpty()) {
            return false;
        }
        declare(spec.withFrozenSettingChanged());
        boolean losesLedger = world.faults().climate() == Faults.Climate.LostLedgers
                && world.random().oneIn(2)
                && hasMarkObject();
        inTurn(
                60_000,
                losesLedger ? List.of(() -> store.deleteLedger(api.resource()), this::apply) : List.of(this::apply));
        return true;
    }

    boolean deleteLeases(boolean all) {
        List<Stored<WorkerLease>> leases = store.leases(api.resource());
        if (leases.isEmpty() || busy) {
            return false;
        }
        (all ? leases : List.of(world.random().pick(leases)))
                .forEach(
                        lease -> store.deleteLease(api.resource(), lease.value().workerId()));
        return true;
    }

    boolean recreateLease() {
        List<Stored<WorkerLease>> copies = backups.anyLeases();
        if (copies.isEmpty() || !isIdle() || !hasLedger()) {
            return false;
        }
        WorkerLease copy = world.random().pick(copies).value();
        store.deleteLease(api.resource(), copy.workerId());
        store.createLease(api.resource(), copy);
        return true;
    }

    /** One of the two widest marks must remain. */
    boolean deleteLedger() {
        boolean annotated =
                store.read(api.resource()).stream().anyMatch(it -> it.mark().isPresent());
        if (!isIdle() || api.ledger().isEmpty() || !annotated) {
            return false;
        }
        store.deleteLedger(api.resource());
        if (world.random().oneIn(2)) {
            store.deleteMark(api.resource());
        }
        return true;
    }

    boolean deleteResource() {
        if (!isIdle() || backups.isSpecUnread() || !hasMarkObject()) {
            return false;
        }
        store.deleteDeclaration(api.resource());
        inTurn(200_000, List.of(this::apply));
        return true;
    }

    /** The spec may be another by the time it is applied again. */
    boolean deleteCrds() {
        if (!isIdle() || backups.isSpecUnread() || !hasMarkObject()) {
            return false;
        }
        World.RESOURCES.forEach(store::deleteDeclaration);
        World.RESOURCES.forEach(store::deleteLedger);
        spec.edit();
        inTurn(200_000, List.of(this::apply));
        return true;
    }

    /** A resource may come back when its last lease has ended, so a pool with no ordering lease may at once. */
    boolean rebuildFromGit() {
        if (!isIdle() || (spec.countsFromStart() && !store.confirmsNewPools)) {
            return false;
        }
        World.RESOURCES.forEach(store::deleteAll);
        backups.forgetRestoredSpec();
        setBusy(true);
        long waitMs = spec.layout().isPresent()
                ? spec.longestLeaseMs() + HeartbeatPolicy.CLUSTER.marginMs()
                : spec.isGloballyOrdered() ? OrderingLeaseNotice.DURATION_MS : 0;
        world.scheduler().after(waitMs, () -> inTurn(1_000, List.of(this::apply)));
        return true;
    }

    /** Another ledger must show the restore, and the generator's lease must not have been shortened. */
    boolean restoreToBeforeResource() {
        boolean restored = isIdle()
                && spec.settings() instanceof GeneratorSettings generator
                && generator.leaseDurationMs() == spec.longestLeaseMs()
                && backups.restoreBystanderAlone();
        if (restored) {
            apply();
            watchUntil(() -> isServing() || spec.isSmall());
        }
        return restored;
    }

    /** Deletes the resource, and declares another with the same alias, which may have had it before. */
    boolean moveName() {
        if (!isIdle() || backups.isSpecUnread() || spec.isSmall() || spec.hasRow() || !isServing()) {
            return false;
        }
        switchResource();
        backups.discardAll();
        watchUntil(() -> {
            // As the status asks, a held predecessor is applied again and recovered.
            if (!isInDoubt(api.resource()) && World.RESOURCES.stream().anyMatch(this::isInDoubt)) {
                switchResource();
            }
            return isServing();
        });
        return true;
    }

    private void switchResource() {
        store.deleteDeclaration(api.resource());
        api.switchResource();
        apply();
    }

    private boolean isInDoubt(ResourceKey resource) {
        return store.ledger(resource)
                .filter(it -> it.value().recoveryCause() != Ledger.RecoveryCause.None)
                .isPresent();
    }

    /** Leaf is still running, so the first {@code start} may be too low by the time the operator acts. */
    boolean leaveRow() {
        if (!isIdle()
                || backups.isSpecUnread()
                || !spec.hasRow()
                || api.ledger().filter(Ledger::frozen).isEmpty()) {
            return false;
        }
        backups.discardAll();
        watchUntil(() -> {
            if (api.ledger().orElseThrow().allocation().settings() instanceof PoolSettings pool
                    && pool.sql().isEmpty()) {
                return true;
            }
            spec.leaveRow(Math.max(row.maxId(), api.highestReached() + 1));
            apply();
            return false;
        });
        return true;
    }

    /** As Velero does: new UIDs, one object at a time, skipping those that exist. The mark's ConfigMap may stay. */
    boolean recreateFromBackup() {
        boolean keepsMark = world.random().oneIn(2) && hasMarkObject();
        Optional<MemoryStore.Snapshot> backup =
                isIdle() && !backups.isSpecUnread() ? backups.checkOut(keepsMark) : Optional.empty();
        backup.ifPresent(snapshot -> {
            ResourceKey resource = api.resource();
            store.deleteDeclaration(resource);
            store.deleteLedger(resource);
            store.leases(resource)
                    .forEach(lease -> store.deleteLease(resource, lease.value().workerId()));
            if (!keepsMark) {
                store.deleteMark(resource);
            }
            List<Runnable> steps = new ArrayList<>();
            steps.add(() ->
                    store.createLedger(resource, snapshot.ledger().orElseThrow().value()));
            steps.add(world.random().nextInt(2), () -> recreateResource(snapshot));
            for (Stored<WorkerLease> lease : snapshot.leases()) {
                steps.add(world.random().nextInt(steps.size() + 1), () -> store.createLease(resource, lease.value()));
            }
            inTurn(10_000, steps);
        });
        return backup.isPresent();
    }

    /** Once the ledger's copy is in place, a GitOps tool may be quicker than the backup, and bring no stamp. */
    private void recreateResource(MemoryStore.Snapshot snapshot) {
        Declaration copy = snapshot.declaration().orElseThrow();
        if (hasLedger() && world.random().oneIn(2)) {
            declare(copy.settings().orElseThrow());
        } else {
            store.put(api.resource(), copy, api.nowMs());
        }
    }

    /** Takes a backup, applies what is in Git, and runs {@code firn recover} or {@code firn start} if the status says so. */
    private void makeRounds() {
        world.scheduler().after(world.random().nextLong(2 * ROUNDS_PERIOD_MS), this::makeRounds);
        if (!world.faults().isHealed()) {
            backups.take();
        }
        if (isIdle()
                && !backups.isSpecUnread()
                && !store.read(api.resource()).get(0).settings().equals(Optional.of(spec.settings()))) {
            apply();
        }
        store.ledger(api.resource())
                .filter(it -> (isIdle() || watching) && it.value().isHeld())
                .ifPresent(held -> {
                    if (held.value().recoveryCause() != Ledger.RecoveryCause.None) {
                        store.requestRecovery(
                                api.resource(), new RecoveryRequest(held.uid(), api.nowMs(), OptionalLong.empty()));
                    } else if (held.value().isUnconfirmed()) {
                        confirmStart();
                    }
                });
    }

    /** After a move it gives no number: the operator must find by itself how far the name has come. */
    private void confirmStart() {
        world.faults().count(Fault.StartConfirmed);
        boolean first = watching || api.highestReached() == 0;
        store.confirmStart(api.resource(), first ? OptionalLong.empty() : OptionalLong.of(api.highestId()));
    }

    private void declare(Settings settings) {
        world.log("admin", settings);
        store.declare(api.resource(), new Declaration.Valid(settings), api.nowMs());
    }

    private void watchUntil(BooleanSupplier done) {
        watching = !done.getAsBoolean();
        setBusy(watching);
        if (watching) {
            world.scheduler().after(ROUNDS_PERIOD_MS, () -> watchUntil(done));
        }
    }

    private void inTurn(long maxGapMs, List<Runnable> steps) {
        setBusy(!steps.isEmpty());
        if (busy) {
            world.scheduler().after(world.random().anyScaleUpTo(maxGapMs), () -> {
                try {
                    steps.get(0).run();
                } catch (ConflictException exists) {
                    // The operator created it first.
                }
                inTurn(maxGapMs, steps.subList(1, steps.size()));
            });
        }
    }

    private void setBusy(boolean busy) {
        this.busy = busy;
        backups.setLocked(busy);
    }

    private boolean isIdle() {
        return !busy && !store.read(api.resource()).isEmpty();
    }

    private boolean isServing() {
        return store.ledger(api.resource())
                .filter(it -> it.value().recordedUid().equals(it.uid()))
                .map(Stored::value)
                .filter(it -> it.declared() && it.recoveryCause() == Ledger.RecoveryCause.None)
                .isPresent();
    }

    private boolean hasLedger() {
        return api.ledger().filter(ledger -> !ledger.isBlank()).isPresent();
    }

    private boolean hasMarkObject() {
        return store.mark(api.resource()).isPresent();
    }
}
