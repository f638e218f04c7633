package dev.firn.operator.reconcile;

import dev.firn.crds.FirnResource;
import dev.firn.granter.GrantSources;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerEvidence;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.ClusterShare;
import dev.firn.operator.OperatorConfig;
import dev.firn.operator.kubernetes.Mirror;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Learns a resource's state, and brings its ledger up to date on the way. */
@Singleton
public final class Surveyor {
    private final LedgerManager ledgers;
    private final Mirror mirror;
    private final GrantSources sources;
    private final ClusterShare cluster;

    Surveyor(LedgerManager ledgers, Mirror mirror, GrantSources sources, OperatorConfig config) {
        this.ledgers = ledgers;
        this.mirror = mirror;
        this.sources = sources;
        this.cluster = config.cluster();
    }

    /**
     * It asks the API server only if the mirror shows that there is something to write.
     *
     * @throws ConflictException if another replica is writing the same
     */
    Report survey(FirnResource<?, ?> object) {
        ResourceKey resource = object.key();
        Declaration declared = mirror.withNamesChecked(resource, object.declaration(cluster));
        Optional<Stored<Ledger>> ledger = mirror.ledger(resource)
                .filter(it -> it.value().declared()
                        && it.value().allocation().settings().kind() == declared.kind());
        LedgerEvidence evidence = LedgerEvidence.cached(
                mirror.mark(resource),
                declared.settings()
                        .map(it -> mirror.sharedNameLedgers(resource, it))
                        .orElse(List.of()));
        LedgerSnapshot mirrored = new LedgerSnapshot(
                resource, ledger, List.of(declared), evidence, Clock.SYSTEM.wallMs(), HeartbeatPolicy.CLUSTER);
        LedgerSnapshot snapshot =
                ledger.isPresent() && mirrored.isSettled() ? mirrored : ledgers.syncUnlessRaced(resource);
        Optional<Refusal> accessProblem = declared.settings().flatMap(it -> sources.problem(resource, it));
        if (snapshot.rowToClose().isPresent()) {
            try {
                snapshot = ledgers.syncAndCloseRow(resource, sources.rows());
            } catch (RefusedException refused) {
                accessProblem = Optional.of(refused.refusal());
            }
        }
        return new Report(snapshot, declared.kind(), mirror.leases(resource), accessProblem);
    }
}
