package dev.firn.core.simulation;

import static dev.firn.core.simulation.World.RESOURCE;

import dev.firn.core.ledger.History;
import dev.firn.core.store.ConflictException;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.MemoryStore;
import dev.firn.core.store.RecoveryRequest;
import dev.firn.core.store.Stored;
import dev.firn.core.store.WorkerLease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Edits, deletes and re-creates objects. Each act returns false if it is not possible, or not covered, just now. */
final class Administrator {
    private static final long ROUNDS_PERIOD_MS = 20_000;

    private final World world;
    private final ApiServer api;
    private final MemoryStore store;
    private final Spec spec;
    private final Backups backups;
    private boolean busy;

    Administrator(World world, ApiServer api, Spec spec, Backups backups) {
        this.world = world;
        this.api = api;
        this.store = api.store;
        this.spec = spec;
        this.backups = backups;
        apply();
        makeRounds();
    }

    boolean isBusy() {
        return busy;
    }

    void apply() {
        world.log("admin", spec.settings());
        store.declare(RESOURCE, spec.settings());
    }

    boolean editSpec() {
        if (!isIdle() || backups.isSpecUnread()) {
            return false;
        }
        spec.edit(world.faults().climate() != Faults.Climate.LostLedgers);
        backups.discardAll();
        apply();
        return true;
    }

    boolean editFrozenSetting() {
        if (!isIdle()
                || backups.isSpecUnread()
                || api.ledger().filter(Ledger::frozen).isEmpty()) {
            return false;
        }
        store.declare(RESOURCE, spec.withFrozenSettingChanged());
        backups.discardAll();
        inTurn(60_000, List.of(this::apply));
        return true;
    }

    boolean deleteLeases(boolean all) {
        List<Stored<WorkerLease>> leases = store.leases(RESOURCE);
        if (leases.isEmpty() || busy || !(hasLedger() || isStamped())) {
            return false;
        }
        (all ? leases : List.of(world.dice().pick(leases)))
                .forEach(lease -> store.deleteLease(RESOURCE, lease.value().workerId()));
        return true;
    }

    boolean recreateLease() {
        List<Stored<WorkerLease>> copies = backups.anyLeases();
        if (copies.isEmpty() || !isIdle() || !hasLedger()) {
            return false;
        }
        WorkerLease copy = world.dice().pick(copies).value();
        store.deleteLease(RESOURCE, copy.workerId());
        store.createLease(RESOURCE, copy);
        return true;
    }

    /** Something must remain to show that there was a ledger: the stamp, or a Lease. */
    boolean deleteLedger() {
        if (!isIdle() || api.ledger().isEmpty() || !(isStamped() || hasLeases())) {
            return false;
        }
        store.deleteLedger(RESOURCE);
        if (hasLeases() && world.dice().oneIn(2)) {
            deleteResource();
        }
        return true;
    }

    boolean deleteResource() {
        if (!isIdle() || backups.isSpecUnread() || !(hasLedger() || hasLeases())) {
            return false;
        }
        store.deleteDeclaration(RESOURCE);
        inTurn(200_000, List.of(this::apply));
        return true;
    }

    /** A pool without a start may come back at once, and a generator when its last lease has ended. */
    boolean rebuildFromGit() {
        if (!isIdle() || spec.isPoolWithStart()) {
            return false;
        }
        store.deleteAll(RESOURCE);
        setBusy(true);
        long waitMs = spec.layout().isPresent() ? spec.longestLeaseMs() + History.CLUSTER.marginMs() : 0;
        world.scheduler().after(waitMs, () -> inTurn(1_000, List.of(this::apply)));
        return true;
    }

    /** As Velero does: new UIDs, one object at a time, skipping those that exist. */
    boolean recreateFromBackup() {
        Optional<MemoryStore.Snapshot> backup = isIdle() ? backups.checkOut() : Optional.empty();
        backup.ifPresent(snapshot -> {
            store.deleteAll(RESOURCE);
            List<Runnable> steps = new ArrayList<>();
            steps.add(() ->
                    store.createLedger(RESOURCE, snapshot.ledger().orElseThrow().value()));
            // The resource without its ledger is a lost ledger.
            int position = world.faults().climate() == Faults.Climate.LostLedgers
                    ? world.dice().nextInt(2)
                    : 1;
            steps.add(position, () -> recreateResource(snapshot));
            for (Stored<WorkerLease> lease : snapshot.leases()) {
                steps.add(world.dice().nextInt(steps.size() + 1), () -> store.createLease(RESOURCE, lease.value()));
            }
            inTurn(10_000, steps);
        });
        return backup.isPresent();
    }

    /** Once the ledger's copy is in place, a GitOps tool may be quicker than the backup, and bring no stamp. */
    private void recreateResource(MemoryStore.Snapshot snapshot) {
        if (hasLedger() && world.dice().oneIn(2)) {
            apply();
        } else {
            store.put(RESOURCE, snapshot.declaration().orElseThrow());
        }
    }

    /** Takes a backup, and runs {@code firn recover} if the resource is held. */
    private void makeRounds() {
        world.scheduler().after(world.dice().nextLong(2 * ROUNDS_PERIOD_MS), this::makeRounds);
        if (!world.faults().isHealed()) {
            backups.take();
        }
        store.ledger(RESOURCE)
                .filter(ledger -> isIdle() && ledger.value().doubt() != Ledger.Doubt.None)
                .ifPresent(held -> store.requestRecovery(
                        RESOURCE, new RecoveryRequest(held.uid(), api.nowMs(), OptionalLong.empty())));
    }

    private void inTurn(long maxGapMs, List<Runnable> steps) {
        setBusy(!steps.isEmpty());
        if (busy) {
            world.scheduler().after(world.dice().anyScaleUpTo(maxGapMs), () -> {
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
        return !busy && !store.read(RESOURCE).isEmpty();
    }

    private boolean hasLedger() {
        return api.ledger().filter(ledger -> !ledger.isBlank()).isPresent();
    }

    private boolean hasLeases() {
        return !store.leases(RESOURCE).isEmpty();
    }

    private boolean isStamped() {
        return store.read(RESOURCE).stream().anyMatch(it -> it.stamp().isPresent());
    }
}
