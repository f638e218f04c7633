package dev.firn.cli.inspect;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.Ledger;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The reason why no operator is serving. A resource's status cannot show this, since only the operator writes it. */
record OperatorOutage(String reason, String message) {
    static OperatorOutage noOperator(String cause, String remedy) {
        return of("NoOperator", cause, remedy);
    }

    /**
     * Detects an outage from the newest heartbeat. A serving operator renews the heartbeat of every declared ledger
     * that is not held.
     */
    static Optional<OperatorOutage> ofHeartbeats(List<Ledger> ledgers, long nowMs) {
        return ledgers.stream()
                .filter(it -> it.declared() && it.recoveryCause() == Ledger.RecoveryCause.None)
                .max(Comparator.comparingLong(Ledger::heartbeatMs))
                .filter(latest -> HeartbeatPolicy.CLUSTER.isStale(latest, latest.timeAt(nowMs)))
                .map(latest -> of(
                        "OperatorNotWriting",
                        "none has written a heartbeat since " + Instant.ofEpochMilli(latest.heartbeatMs()),
                        "Read the operator's log, and check this machine's clock."));
    }

    private static OperatorOutage of(String reason, String cause, String remedy) {
        return new OperatorOutage(
                reason,
                "No operator is serving: %s. Annotated pods cannot start, and running ones stop when their grants end. %s"
                        .formatted(cause, remedy));
    }
}
