package dev.firn.cli.recover;

import dev.firn.cli.common.TimeArguments;
import dev.firn.cli.common.UserException;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerRecovery;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Describes what {@code firn recover} would do to one held resource.
 *
 * @param chosenFloor the user's floor, or absent for the safe floor, which the operator works out when it acts
 */
public record RecoveryPlan(ResourceKey resource, String ledgerUid, LedgerRecovery recovery, OptionalLong chosenFloor) {
    /**
     * Plans the recovery. Throws {@link UserException} if the floor is invalid, or may repeat IDs and is not forced.
     */
    public static RecoveryPlan of(
            ResourceKey resource,
            Stored<Ledger> ledger,
            Optional<Declaration.Valid> spec,
            Optional<String> floorText,
            boolean force,
            long nowMs) {
        LedgerRecovery recovery = LedgerRecovery.of(ledger.value(), spec, nowMs, HeartbeatPolicy.CLUSTER);
        if (floorText.isEmpty()) {
            return new RecoveryPlan(resource, ledger.uid(), recovery, OptionalLong.empty());
        }
        long floor = parseFloor(floorText.get(), recovery.declared().kind());
        recovery.validateFloor(floor).ifPresent(objection -> {
            throw new UserException("--floor cannot be used for " + resource + ": " + objection);
        });
        if (recovery.declared() instanceof PoolSettings
                && floor < recovery.poolSkip().safeFloor()
                && !force) {
            throw new UserException(
                    "--floor is below %d, the lowest that is certainly safe for %s. Add --force only if no pod has had, or still holds, an ID above %d."
                            .formatted(recovery.poolSkip().safeFloor(), resource, floor));
        }
        return new RecoveryPlan(resource, ledger.uid(), recovery, OptionalLong.of(floor));
    }

    /** Whether the safe floor would leave the pool with no IDs, which cannot be undone. */
    public boolean spendsThePool() {
        return chosenFloor.isEmpty()
                && recovery.declared() instanceof PoolSettings pool
                && recovery.safeFloor() >= pool.max();
    }

    /** Whether the safe floor skips more IDs than the operator would skip without asking. */
    boolean isCostly() {
        return chosenFloor.isEmpty() && recovery.excessiveCost().isPresent();
    }

    RecoveryRequest request(long nowMs) {
        return new RecoveryRequest(ledgerUid, nowMs, chosenFloor);
    }

    public String describe() {
        String cause = recovery.ledger().recoveryCause() == Ledger.RecoveryCause.Replaced
                ? "its ledger was deleted or restored from a copy"
                : "its history may have gone back";
        long safe = recovery.declared() instanceof PoolSettings
                ? recovery.poolSkip().safeFloor()
                : recovery.safeFloor();
        String effect = recovery.declared() instanceof PoolSettings
                ? "The safe floor is %d. The counter moves from %d to %d, of a max of %d."
                        .formatted(
                                safe,
                                recovery.poolSkip().counter(),
                                chosenFloor.orElse(safe),
                                recovery.poolSkip().max())
                : "The safe floor is %s. New grants start at %s."
                        .formatted(
                                Instant.ofEpochMilli(safe),
                                Instant.ofEpochMilli(Math.max(safe, chosenFloor.orElse(0))));
        return "%s is held because %s. %s".formatted(resource, cause, effect)
                + (isCostly() ? "\n" + costAndChoice() : "");
    }

    private String costAndChoice() {
        PoolSettings pool = (PoolSettings) recovery.declared();
        LedgerRecovery.PoolSkip skip = recovery.poolSkip();
        long counter = skip.counter();
        long skipped = Math.min(skip.safeFloor(), skip.max()) - counter;
        String cost = String.format(
                Locale.ROOT,
                "That skips %,d IDs, %.0f%% of those left: %s.",
                skipped,
                100.0 * skipped / (skip.max() - counter),
                recovery.excessiveCost().orElseThrow());
        return pool.start().isEmpty()
                ? cost
                : cost
                        + "\nTo skip less, stop every pod that draws from it, find the highest ID in use, and run:\n  firn recover %s -n %s --force --floor ID   (that ID, or %d if that is higher)"
                                .formatted(resource.name(), resource.namespace(), counter);
    }

    private static long parseFloor(String text, Kind kind) {
        if (kind == Kind.IdGenerator) {
            return Math.max(0, TimeArguments.parseMs("--floor", text));
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException malformed) {
            throw new UserException("--floor is \"" + text + "\": give an ID, in digits");
        }
    }
}
