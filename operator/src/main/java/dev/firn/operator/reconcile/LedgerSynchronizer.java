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
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.config.OperatorConfig;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Brings a resource's ledger up to date, and gathers what the resource's status is built from. */
@Singleton
public final class LedgerSynchronizer {
    private final LedgerManager ledgers;
    private final ClusterCache cache;
    private final GrantSources sources;
    private final ClusterShare cluster;

    LedgerSynchronizer(LedgerManager ledgers, ClusterCache cache, GrantSources sources, OperatorConfig config) {
        this.ledgers = ledgers;
        this.cache = cache;
        this.sources = sources;
        this.cluster = config.cluster();
    }

    /**
     * Reads the ledger from the API server only if the cache shows that something must be written.
     *
     * @throws ConflictException if another replica is making the same writes
     */
    StatusBuilder synchronize(FirnResource<?, ?> object) {
        ResourceKey resource = object.key();
        Declaration declared = cache.withNamesChecked(resource, object.declaration(cluster));
        Optional<Stored<Ledger>> ledger = cache.ledger(resource)
                .filter(it -> it.value().declared()
                        && it.value().allocation().settings().kind() == declared.kind());
        LedgerEvidence evidence = LedgerEvidence.cached(
                cache.mark(resource),
                declared.settings()
                        .map(it -> cache.sharedNameLedgers(resource, it))
                        .orElse(List.of()));
        LedgerSnapshot cached = new LedgerSnapshot(
                resource, ledger, List.of(declared), evidence, Clock.SYSTEM.wallMs(), HeartbeatPolicy.CLUSTER);
        LedgerSnapshot snapshot = ledger.isPresent() && cached.isSettled() ? cached : ledgers.syncUnlessRaced(resource);
        Optional<Refusal> accessProblem = declared.settings().flatMap(it -> sources.problem(resource, it));
        if (snapshot.rowToClose().isPresent()) {
            try {
                snapshot = ledgers.syncAndCloseRow(resource, sources.rows());
            } catch (RefusedException refused) {
                accessProblem = Optional.of(refused.refusal());
            }
        }
        return new StatusBuilder(snapshot, declared.kind(), cache.leases(resource), accessProblem);
    }
}
