package dev.firn.cli.ledger;

import dev.firn.cli.common.UserException;
import dev.firn.granter.ledger.FrozenSettings;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerRecovery;
import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides what {@code firn ledger import} does with one exported ledger. */
sealed interface ImportStep {
    ResourceKey resource();

    String describe();

    /** The new cluster has no ledger, and gets a copy. The operator holds the resource until that copy is recovered. */
    record Copy(ResourceKey resource, Ledger ledger) implements ImportStep {
        @Override
        public String describe() {
            return resource + ": copied. Apply the resource, then run firn recover.";
        }
    }

    /**
     * The new cluster's ledger is recovered to the old one's safe floor. The floor is absent for a pool without a
     * start, which takes it from the date.
     */
    record Raise(ResourceKey resource, Kind kind, String oldUid, OptionalLong floor) implements ImportStep {
        @Override
        public String describe() {
            return resource + ": raised above all that the old cluster can have issued by now.";
        }
    }

    record Keep(ResourceKey resource) implements ImportStep {
        @Override
        public String describe() {
            return resource + ": already above the old cluster.";
        }
    }

    /**
     * Compares the exported ledger with the present one. Throws {@link UserException} if they cannot belong to the same
     * resource.
     */
    static ImportStep plan(ResourceKey resource, Stored<Ledger> old, Optional<Ledger> present, long nowMs) {
        if (present.isEmpty()) {
            return new Copy(resource, old.value());
        }
        Allocation current = present.get().allocation();
        Settings settings = current.settings();
        FrozenSettings.conflict(old.value().allocation(), settings).ifPresent(conflict -> {
            throw new UserException(resource + " differs from the exported one, so nothing was changed: " + conflict);
        });
        Ledger oldLedger = old.value();
        LedgerRecovery recovery = LedgerRecovery.of(oldLedger, Optional.empty(), nowMs, HeartbeatPolicy.CLUSTER);
        long floor = settings instanceof PoolSettings ? recovery.poolSkip().safeFloor() : recovery.safeFloor();
        // Once the ledger has granted, its floor counts and its counter does not. Running pods may still hold any ID
        // above the floor.
        if (floor <= (present.get().frozen() ? present.get().floor() : current.lowWaterMark())) {
            return new Keep(resource);
        }
        if (!(present.get().declared() || present.get().isUnconfirmed())
                || present.get().recoveryCause() != Ledger.RecoveryCause.None) {
            throw new UserException(
                    resource + " is deleted or held here, so nothing was changed: apply and recover it first");
        }
        if (settings instanceof PoolSettings pool) {
            if (floor >= pool.max()) {
                throw new UserException(
                        "the safe floor of %s is %d, which would spend it, so nothing was changed: raise its spec.max, or set its spec.start by hand and leave it out with -n"
                                .formatted(resource, floor));
            }
            return new Raise(
                    resource,
                    pool.kind(),
                    old.uid(),
                    pool.start().isPresent() ? OptionalLong.of(floor) : OptionalLong.empty());
        }
        // The old ledger's horizon includes spare time, but no Lease's ceiling can be later than this.
        long latestMs = nowMs + GeneratorSettings.MAX_LEASE_DURATION_MS + HeartbeatPolicy.CLUSTER.marginMs();
        return new Raise(resource, settings.kind(), old.uid(), OptionalLong.of(Math.min(floor, latestMs)));
    }
}
