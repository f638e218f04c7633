package dev.firn.cli.move;

import dev.firn.cli.UserException;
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

/** What importing one ledger takes. */
sealed interface Move {
    ResourceKey resource();

    String describe();

    /** The new cluster has no ledger, and gets a copy. The operator holds a copy until it is recovered. */
    record Copy(ResourceKey resource, Ledger ledger) implements Move {
        @Override
        public String describe() {
            return resource + ": copied. Apply the resource, then run firn recover.";
        }
    }

    /** The new cluster's ledger is recovered to the old one's safe floor. A pool without a start takes that from the date. */
    record Raise(ResourceKey resource, Kind kind, String oldUid, OptionalLong floor) implements Move {
        @Override
        public String describe() {
            return resource + ": raised above all that the old cluster can have issued by now.";
        }
    }

    record Keep(ResourceKey resource) implements Move {
        @Override
        public String describe() {
            return resource + ": already above the old cluster.";
        }
    }

    /** Throws {@link UserException} if the two ledgers cannot be one resource's. */
    static Move plan(ResourceKey resource, Stored<Ledger> old, Optional<Ledger> present, long nowMs) {
        if (present.isEmpty()) {
            return new Copy(resource, old.value());
        }
        Allocation current = present.get().allocation();
        Settings settings = current.settings();
        FrozenSettings.conflict(old.value().allocation(), settings).ifPresent(conflict -> {
            throw new UserException(resource + " differs from the exported one, so nothing was changed: " + conflict);
        });
        Ledger oldLedger = old.value();
        long floor = LedgerRecovery.of(oldLedger, Optional.empty(), nowMs, HeartbeatPolicy.CLUSTER)
                .safeFloor();
        // Running pods may still hold anything above the floor that they were last told of.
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
        // The horizon has room to spare, but no ceiling is further off than this.
        long latestMs = nowMs + GeneratorSettings.MAX_LEASE_DURATION_MS + HeartbeatPolicy.CLUSTER.marginMs();
        return new Raise(resource, settings.kind(), old.uid(), OptionalLong.of(Math.min(floor, latestMs)));
    }
}
