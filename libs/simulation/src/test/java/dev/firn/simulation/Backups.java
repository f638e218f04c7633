package dev.firn.simulation;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes snapshots, and restores those that the guarantee covers. */
final class Backups {
    private static final long MIN_AGE_MS = 3 * Durations.MINUTE_MS;

    /** Where a replica is stopped until a restore has made what it read current again. */
    enum Trap {
        LedgerRead,
        LedgerWrite,
        LeaseHandover
    }

    /** The counts show whether the ledger has been replaced, or has taken other settings, since. */
    record Backup(
            MemoryStore.Snapshot snapshot,
            List<MemoryStore.Snapshot> all,
            LeaderLease leader,
            long takenAtMs,
            int ledgersCreated,
            int settingsAdopted) {}

    private final World world;
    private final ApiServer api;
    private final GitSpec spec;
    private final Runnable afterRestore;
    private final List<Backup> kept = new ArrayList<>();
    private final List<Backup> restored = new ArrayList<>();
    private Optional<Trap> armed = Optional.empty();
    private boolean locked;
    private Optional<MemoryStore.Snapshot> unread = Optional.empty();

    Backups(World world, ApiServer api, GitSpec spec, Runnable afterRestore) {
        this.world = world;
        this.api = api;
        this.spec = spec;
        this.afterRestore = afterRestore;
    }

    /** Nothing is taken or restored while an administrator is halfway through something. */
    void setLocked(boolean locked) {
        this.locked = locked;
    }

    /** Empty unless the resource has a ledger, and the spec that is in Git. */
    Optional<Backup> take() {
        MemoryStore.Snapshot snapshot = api.store.snapshot(api.resource());
        if (locked
                || !snapshot.declaration().flatMap(Declaration::settings).equals(Optional.of(spec.settings()))
                || api.ledger().filter(it -> !it.isBlank()).isEmpty()) {
            return Optional.empty();
        }
        List<MemoryStore.Snapshot> all = snapshotAll();
        Backup backup = kept.stream()
                .filter(it -> isCovered(it) && it.all.equals(all))
                .findFirst()
                .orElseGet(() -> {
                    kept.add(new Backup(
                            snapshot,
                            all,
                            api.leader.current(),
                            world.elapsedMs(),
                            api.ledgersCreated(),
                            api.settingsAdopted().size()));
                    return kept.get(kept.size() - 1);
                });
        return Optional.of(backup);
    }

    List<MemoryStore.Snapshot> snapshotAll() {
        return Stream.concat(World.RESOURCES.stream(), Stream.of(World.BYSTANDER))
                .map(api.store::snapshot)
                .toList();
    }

    /** A restore must not undo a handover. */
    void discardAll() {
        kept.clear();
    }

    /** Whether a restored resource is all that shows its spec, so that nothing would show it after an edit. */
    boolean isSpecUnread() {
        unread = unread.filter(snapshot -> api.store
                .ledger(api.resource())
                .filter(ledger -> hasRead(ledger, snapshot))
                .isEmpty());
        return unread.isPresent();
    }

    void forgetRestoredSpec() {
        unread = Optional.empty();
    }

    boolean restoreEtcd() {
        Optional<Backup> backup = pick(it -> isCovered(it) && isOld(it));
        backup.ifPresent(this::restoreEtcd);
        return backup.isPresent();
    }

    /** As if the snapshot were older than the resource. */
    boolean restoreBystanderAlone() {
        Optional<Backup> backup = pick(it -> isOld(it)
                && it.all.stream()
                        .anyMatch(one -> one.resource().equals(World.BYSTANDER)
                                && one.ledger()
                                        .filter(ledger -> !ledger.value().isBlank()
                                                && ledger.value().recoveryCause() == Ledger.RecoveryCause.None)
                                        .isPresent()));
        backup.ifPresent(it -> {
            restoreEtcd(it);
            World.RESOURCES.forEach(api.store::deleteAll);
            forgetRestoredSpec();
            discardAll();
        });
        return backup.isPresent();
    }

    /**
     * One of any age, for a tool that creates its objects anew. An unmarked resource alone is a loss of all state.
     *
     * @param markStays then every backup is covered, whatever has changed since and in whatever order they are restored
     */
    Optional<MemoryStore.Snapshot> checkOut(boolean markStays) {
        Optional<Backup> backup = pick(it -> (markStays || isCovered(it))
                && it.snapshot.declaration().flatMap(Declaration::mark).isPresent());
        backup.ifPresent(this::abandonLater);
        backup.ifPresent(this::noteRestored);
        return backup.map(Backup::snapshot);
    }

    List<Stored<WorkerLease>> anyLeases() {
        return kept.isEmpty() ? List.of() : world.random().pick(kept).snapshot.leases();
    }

    void arm() {
        armed = Optional.of(
                spec.layout().isPresent() && world.random().oneIn(2)
                        ? Trap.LeaseHandover
                        : world.random().pick(List.of(Trap.LedgerRead, Trap.LedgerWrite)));
    }

    /** If this trap is set, plans a restore to the present state, and returns a time just after it. */
    Optional<Long> spring(Trap trap) {
        if (!armed.equals(Optional.of(trap)) || world.faults().isHealed()) {
            return Optional.empty();
        }
        armed = Optional.empty();
        return take().map(backup -> {
            world.faults().count(Fault.ReplicaPausedAcrossRestore);
            long delayMs = Math.max(
                    backup.takenAtMs + MIN_AGE_MS - world.elapsedMs(),
                    world.random().between(20_000, 100_000));
            world.scheduler().after(delayMs, () -> {
                if (!locked && !world.faults().isHealed() && kept.contains(backup) && isCovered(backup)) {
                    world.faults().count(Fault.EtcdRestored);
                    restoreEtcd(backup);
                }
            });
            return world.elapsedMs() + delayMs + world.random().anyScaleUpTo(1_000);
        });
    }

    private boolean hasRead(Stored<Ledger> ledger, MemoryStore.Snapshot restoredFrom) {
        Ledger value = ledger.value();
        return value.recordedUid().equals(ledger.uid())
                && value.allocation().settings().equals(declared(restoredFrom));
    }

    private static Settings declared(MemoryStore.Snapshot snapshot) {
        return snapshot.declaration().flatMap(Declaration::settings).orElseThrow();
    }

    private boolean isOld(Backup backup) {
        return world.elapsedMs() - backup.takenAtMs >= MIN_AGE_MS;
    }

    private Optional<Backup> pick(Predicate<Backup> suitable) {
        List<Backup> usable = kept.stream().filter(suitable).toList();
        if (locked || usable.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                world.random().oneIn(2)
                        ? usable.get(usable.size() - 1)
                        : world.random().pick(usable));
    }

    /** The spec may have changed since, but not so as to reach further. */
    private boolean isCovered(Backup backup) {
        List<Settings> adopted = api.settingsAdopted();
        return adopted.subList(backup.settingsAdopted, adopted.size()).stream()
                        .allMatch(it -> GitSpec.covers(declared(backup.snapshot), it))
                && (!spec.countsFromStart() || backup.ledgersCreated == api.ledgersCreated());
    }

    private void restoreEtcd(Backup backup) {
        boolean reuseVersions = world.random().oneIn(2);
        world.log("etcd", "restored to " + backup.takenAtMs + " ms, reusing versions: " + reuseVersions);
        if (reuseVersions) {
            world.faults().count(Fault.VersionsReused);
        }
        if (restored.contains(backup)) {
            world.faults().count(Fault.SnapshotRestoredAgain);
        }
        restored.add(backup);
        abandonLater(backup);
        noteRestored(backup);
        api.restore(backup.all, reuseVersions);
        api.leader.exit(backup.leader, 0);
        afterRestore.run();
        if (world.random().oneIn(3)) {
            armed = Optional.of(Trap.LedgerWrite);
        }
    }

    private void noteRestored(Backup backup) {
        if (!declared(backup.snapshot).equals(spec.settings())) {
            world.faults().count(Fault.SpecChangeUndone);
        }
        unread = Optional.of(backup.snapshot)
                .filter(it -> !it.ledger()
                        .orElseThrow()
                        .value()
                        .allocation()
                        .settings()
                        .equals(declared(it)));
    }

    /** For a pool with a start, restores out of order are not covered. */
    private void abandonLater(Backup backup) {
        if (spec.countsFromStart()) {
            kept.subList(kept.indexOf(backup) + 1, kept.size()).clear();
        }
    }
}
