package dev.firn.core.simulation;

import static dev.firn.core.simulation.World.RESOURCE;

import dev.firn.core.settings.Durations;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Declaration;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.MemoryStore;
import dev.firn.core.store.Stored;
import dev.firn.core.store.WorkerLease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
    record Backup(MemoryStore.Snapshot snapshot, long takenAtMs, int ledgersCreated, int settingsAdopted) {}

    private final World world;
    private final ApiServer api;
    private final Spec spec;
    private final Runnable afterRestore;
    private final List<Backup> kept = new ArrayList<>();
    private final List<Backup> restored = new ArrayList<>();
    private Optional<Trap> armed = Optional.empty();
    private boolean locked;
    private Optional<String> aheadOfLedgerUid = Optional.empty();

    Backups(World world, ApiServer api, Spec spec, Runnable afterRestore) {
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
        MemoryStore.Snapshot snapshot = api.store.snapshot(RESOURCE);
        if (locked
                || !snapshot.declaration().flatMap(Declaration::settings).equals(Optional.of(spec.settings()))
                || api.ledger().filter(it -> !it.isBlank()).isEmpty()) {
            return Optional.empty();
        }
        Backup backup = kept.stream()
                .filter(it -> isCovered(it) && it.snapshot.equals(snapshot))
                .findFirst()
                .orElseGet(() -> {
                    kept.add(new Backup(
                            snapshot,
                            world.elapsedMs(),
                            api.ledgersCreated(),
                            api.settingsAdopted().size()));
                    return kept.get(kept.size() - 1);
                });
        return Optional.of(backup);
    }

    /** A restore must not undo a spec change. */
    void discardAll() {
        kept.clear();
    }

    /** Whether a restored resource is all that shows its spec, so that nothing would show it after an edit. */
    boolean isSpecUnread() {
        Optional<Stored<Ledger>> ledger = api.store.ledger(RESOURCE);
        Optional<String> stamp = api.store.read(RESOURCE).stream().findAny().flatMap(Declaration::stamp);
        boolean read = ledger.isPresent()
                && (ledger.get().value().allocation().settings().equals(spec.settings())
                        || (stamp.equals(Optional.of(ledger.get().uid())) && !stamp.equals(aheadOfLedgerUid)));
        if (read) {
            aheadOfLedgerUid = Optional.empty();
        }
        return aheadOfLedgerUid.isPresent();
    }

    boolean restoreEtcd() {
        Optional<Backup> backup = pick(MIN_AGE_MS);
        backup.ifPresent(this::restoreEtcd);
        return backup.isPresent();
    }

    /** One of any age, for a tool that creates its objects anew. An unstamped resource alone is a loss of all state. */
    Optional<MemoryStore.Snapshot> checkOut() {
        Optional<Backup> backup = pick(0).filter(it ->
                it.snapshot.declaration().flatMap(Declaration::stamp).isPresent());
        backup.ifPresent(this::abandonLater);
        backup.ifPresent(this::noteRestored);
        return backup.map(Backup::snapshot);
    }

    List<Stored<WorkerLease>> anyLeases() {
        return kept.isEmpty() ? List.of() : world.dice().pick(kept).snapshot.leases();
    }

    void arm() {
        armed = Optional.of(
                spec.layout().isPresent() && world.dice().oneIn(2)
                        ? Trap.LeaseHandover
                        : world.dice().pick(List.of(Trap.LedgerRead, Trap.LedgerWrite)));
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
                    world.dice().between(20_000, 100_000));
            world.scheduler().after(delayMs, () -> {
                if (!locked && !world.faults().isHealed() && kept.contains(backup) && isCovered(backup)) {
                    world.faults().count(Fault.EtcdRestored);
                    restoreEtcd(backup);
                }
            });
            return world.elapsedMs() + delayMs + world.dice().anyScaleUpTo(1_000);
        });
    }

    private Optional<Backup> pick(long minAgeMs) {
        List<Backup> usable = kept.stream()
                .filter(it -> isCovered(it) && world.elapsedMs() - it.takenAtMs >= minAgeMs)
                .toList();
        if (locked || usable.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                world.dice().oneIn(2)
                        ? usable.get(usable.size() - 1)
                        : world.dice().pick(usable));
    }

    private boolean isCovered(Backup backup) {
        List<Settings> adopted = api.settingsAdopted();
        return adopted.subList(backup.settingsAdopted, adopted.size()).stream().allMatch(spec.settings()::equals)
                && (!spec.isPoolWithStart() || backup.ledgersCreated == api.ledgersCreated());
    }

    private void restoreEtcd(Backup backup) {
        boolean reuseVersions = world.dice().oneIn(2);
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
        api.restore(backup.snapshot, reuseVersions);
        afterRestore.run();
        if (world.dice().oneIn(3)) {
            armed = Optional.of(Trap.LedgerWrite);
        }
    }

    private void noteRestored(Backup backup) {
        aheadOfLedgerUid = backup.snapshot
                .ledger()
                .filter(it -> !it.value().allocation().settings().equals(spec.settings()))
                .map(Stored::uid);
    }

    /** For a pool with a start, restores out of order are not covered. */
    private void abandonLater(Backup backup) {
        if (spec.isPoolWithStart()) {
            kept.subList(kept.indexOf(backup) + 1, kept.size()).clear();
        }
    }
}
