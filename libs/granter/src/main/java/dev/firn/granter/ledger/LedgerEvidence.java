package dev.firn.granter.ledger;

import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Stored;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What was read from outside a ledger, to judge whether it has lost history.
 *
 * @param seen marks that this replica and its holders had before the ledger was read
 * @param markObject the ConfigMap with the widest mark; its value is empty if it is mangled
 * @param orphanCeilingMs where the ledger is blank but there are Leases, the highest of their ceilings
 * @param sharedNameLedgers the other ledgers that have served one of the resource's names
 * @param outage what is known of an outage, read only while the ledger is after one
 * @param lastRewindMs when another ledger last showed that the store went back; read only for an unused generator
 * @param confirmsNewPools whether a new pool with a {@code start} waits for a person
 * @param closedRow a shared row that has just been closed
 */
public record LedgerEvidence(
        List<Mark> seen,
        Optional<Stored<Optional<Mark>>> markObject,
        OptionalLong orphanCeilingMs,
        List<SharedNameLedger> sharedNameLedgers,
        Outage outage,
        long lastRewindMs,
        boolean confirmsNewPools,
        Optional<RowHandover> closedRow) {
    public enum Outage {
        /** Nothing shows that the control plane stayed up. */
        Unproven,
        /** The control plane stayed up, but holders may have more to say. */
        AwaitingHolders,
        Proven
    }

    /** Builds the evidence from cached objects. That serves for a status, and must decide no write. */
    public static LedgerEvidence cached(Optional<Mark> widest, List<SharedNameLedger> sharedNameLedgers) {
        return new LedgerEvidence(
                List.of(),
                widest.map(mark -> new Stored<>("", "", Optional.of(mark))),
                OptionalLong.empty(),
                sharedNameLedgers,
                Outage.Unproven,
                0,
                false,
                Optional.empty());
    }

    Optional<Mark> widest() {
        return markObject.flatMap(Stored::value);
    }
}
