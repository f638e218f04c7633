package dev.firn.cli.recover;

import dev.firn.cli.common.UserException;
import dev.firn.granter.ledger.FrozenSettings;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.OptionalLong;

/** Decides what {@code firn start} does for one resource. */
sealed interface StartPlan {
    record Confirm(OptionalLong above) implements StartPlan {}

    record Nothing(String why) implements StartPlan {}

    /** Plans the start. Throws {@link UserException} if a confirmation would not put the resource in service. */
    static StartPlan of(ResourceKey resource, Settings spec, Ledger ledger, OptionalLong above) {
        if (!(spec instanceof PoolSettings pool && pool.countsFromStart())) {
            if (above.isPresent()) {
                throw new UserException("--above is only for a pool that has a start and no store, which " + resource
                        + " is not: set its spec.above or spec.start instead");
            }
            return new Nothing(resource + " needs no confirmation.");
        }
        if (ledger.recoveryCause() != Ledger.RecoveryCause.None && !ledger.isAfterOutage()) {
            throw new UserException(
                    "%s has issued IDs before, and its ledger may not show them all, so it cannot begin again. Run: firn recover %s -n %s"
                            .formatted(resource, resource.name(), resource.namespace()));
        }
        above.ifPresent(id -> DatedLedger.of(ledger)
                .flatMap(dated -> dated.validateFloor(id, ledger.heartbeatMs()))
                .ifPresent(objection -> {
                    throw new UserException("--above cannot be used for " + resource + ": " + objection);
                }));
        if (above.isPresent() && (above.getAsLong() < 0 || above.getAsLong() >= pool.max())) {
            throw new UserException("--above is %d, but %s ends at %d: give an ID below that, or raise spec.max"
                    .formatted(above.getAsLong(), resource, pool.max()));
        }
        if (ledger.conflict().isPresent()
                && !(above.isPresent()
                        && FrozenSettings.conflict(ledger.allocation(), spec).isEmpty())) {
            throw new UserException(resource + " is held: " + ledger.conflict().get());
        }
        return ledger.isUnconfirmed() || above.isPresent()
                ? new Confirm(above)
                : new Nothing(resource + " has already started.");
    }
}
