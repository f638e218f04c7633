package dev.firn.cli.inspect;

import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.Ledger;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Why no operator is serving. Only the operator writes a resource's status, so the status cannot show this. */
record Outage(String reason, String message) {
    static Outage noOperator(String cause, String remedy) {
        return of("NoOperator", cause, remedy);
    }

    /** A serving operator keeps up the heartbeat of every declared ledger that is not held, so the latest one counts. */
    static Optional<Outage> ofHeartbeats(List<Ledger> ledgers, long nowMs) {
        return ledgers.stream()
                .filter(it -> it.declared() && it.recoveryCause() == Ledger.RecoveryCause.None)
                .max(Comparator.comparingLong(Ledger::heartbeatMs))
                .filter(latest -> HeartbeatPolicy.CLUSTER.isStale(latest, latest.timeAt(nowMs)))
                .map(latest -> of(
                        "OperatorNotWriting",
                        "none has written a heartbeat since " + Instant.ofEpochMilli(latest.heartbeatMs()),
                        "Read the operator's log, and check this machine's clock."));
    }

    private static Outage of(String reason, String cause, String remedy) {
        return new Outage(
                reason,
                "No operator is serving: %s. Annotated pods cannot start, and running ones stop when their grants end. %s"
                        .formatted(cause, remedy));
    }
}
