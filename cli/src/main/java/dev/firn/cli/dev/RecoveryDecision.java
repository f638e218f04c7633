package dev.firn.cli.dev;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerRecovery;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.model.settings.PoolSettings;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides what {@code firn dev} does about one resource's ledger when it starts. */
sealed interface RecoveryDecision {
    /** The ledger has lost no history. */
    record NotNeeded() implements RecoveryDecision {}

    /** Recover to this floor, or to the safe floor if it is absent. The notice tells the user the effect. */
    record Recover(OptionalLong floor, String notice) implements RecoveryDecision {}

    /** Do not start. The problem names the cost, and the options that would allow a start. */
    record Refuse(String problem) implements RecoveryDecision {}

    /**
     * What is known of one resource at the start.
     *
     * @param name the name that callers and {@code --above} use
     */
    record Input(String name, Declaration.Valid spec, Ledger ledger, LedgerOrigin origin) {}

    static RecoveryDecision of(Input input, boolean anySkip, OptionalLong floor, long nowMs) {
        String name = input.name();
        Ledger ledger = input.ledger();
        if (ledger.recoveryCause() == Ledger.RecoveryCause.None) {
            // An unneeded floor is refused. If it stayed in a script, it would be too low for the next restore.
            return floor.isEmpty()
                    ? new NotNeeded()
                    : new Refuse("%s needs no recovery, and a floor holds for one only: leave out --above %s=%d"
                            .formatted(name, name, floor.getAsLong()));
        }
        // One process owns the folder, so every cause may be recovered as freely as a cluster recovers a rewind.
        LedgerRecovery recovery = LedgerRecovery.of(
                ledger.withRecoveryCause(Ledger.RecoveryCause.Rewound),
                Optional.of(input.spec()),
                nowMs,
                HeartbeatPolicy.LOCAL);
        String explanation =
                name + " may have issued IDs that this folder does not show, since " + cause(input.origin());
        if (!(input.spec().settings() instanceof PoolSettings pool)) {
            return floor.isPresent()
                    ? new Refuse(name + " is a generator, which recovers by itself: leave it out of --above")
                    : new Recover(
                            floor,
                            "%s. Its IDs are stamped from %s on."
                                    .formatted(explanation, Instant.ofEpochMilli(recovery.safeFloor())));
        }
        if (floor.isPresent()) {
            return recovery.validateFloor(floor.getAsLong())
                    .<RecoveryDecision>map(objection -> new Refuse("--above %s: %s".formatted(name, objection)))
                    .orElse(new Recover(floor, "%s. It goes on above %d.".formatted(explanation, floor.getAsLong())));
        }
        LedgerRecovery.PoolSkip skip = recovery.poolSkip();
        long counter = skip.counter();
        long safeFloor = skip.safeFloor();
        boolean spends = counter < pool.max() && safeFloor >= pool.max();
        if (!spends && (anySkip || recovery.isAutomatic())) {
            return new Recover(
                    floor,
                    "%s. It skips %d IDs, and goes on above %d."
                            .formatted(explanation, safeFloor - counter, safeFloor));
        }
        String cost = spends
                ? "A safe recovery would skip all the IDs that are left. Raise spec.max"
                : String.format(
                        Locale.ROOT,
                        "The skip is from %d to %d, %.1f%% of the IDs left: %s. Add --recover to accept that",
                        counter,
                        safeFloor,
                        100.0 * (safeFloor - counter) / (skip.max() - counter),
                        recovery.excessiveCost().orElseThrow());
        String cheaper = pool.start().isPresent()
                ? ", or start once with --above %s=ID, where ID is at least %d and at least the highest ever issued"
                        .formatted(name, counter)
                : "";
        return new Refuse(explanation + ". " + cost + cheaper + ".");
    }

    private static String cause(LedgerOrigin origin) {
        return switch (origin) {
            case Copied -> "its ledger was copied or restored";
            case Deleted -> "its ledger was deleted";
            case Missing -> "the folder was copied or restored, and has no ledger for it";
            case New, Sealed, Unsealed -> "its ledger was replaced";
        };
    }
}
