package dev.firn.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.granter.GrantSources;
import dev.firn.granter.Granter;
import dev.firn.granter.ReceiptSigner;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Secrets;
import dev.firn.granter.store.Store;
import dev.firn.model.Clock;
import dev.firn.operator.kubernetes.ApiServer;
import dev.firn.operator.kubernetes.Events;
import dev.firn.operator.kubernetes.KubernetesContext;
import dev.firn.operator.kubernetes.KubernetesDeclarations;
import dev.firn.operator.kubernetes.KubernetesSecrets;
import dev.firn.operator.kubernetes.KubernetesStore;
import dev.firn.operator.kubernetes.Mirror;
import dev.firn.operator.kubernetes.MirrorFeed;
import dev.firn.operator.kubernetes.NamespaceBounds;
import dev.firn.operator.metrics.Activity;
import dev.firn.operator.tls.TrustKeeper;
import dev.firn.sql.JdbcRows;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;

/** Connects the rules of {@code core} to Kubernetes. */
final class Wiring {
    /** Each blocks on the API server for one resource at a time. */
    private static final int GRANT_THREADS = 16;

    @Produces
    @Singleton
    ApiServer apiServer(KubernetesClient shared) {
        return new ApiServer(shared.getConfiguration(), Clock.SYSTEM);
    }

    @Produces
    @Singleton
    Mirror mirror(KubernetesClient shared, OperatorConfig config) {
        return MirrorFeed.start(shared, config.namespace(), config.cluster());
    }

    @Produces
    @Singleton
    NamespaceBounds namespaceBounds(KubernetesClient shared) {
        return NamespaceBounds.start(shared);
    }

    @Produces
    @Singleton
    Store store(ApiServer api, OperatorConfig config) {
        return new KubernetesStore(api, config.namespace());
    }

    @Produces
    @Singleton
    GrantSources sources(ApiServer api, TrustKeeper trust, OperatorConfig config) {
        Secrets secrets = new KubernetesSecrets(api, config.secretNames().orElse(List.of()));
        return new GrantSources(
                secrets,
                new JdbcRows(config.sqlHosts().orElse(List.of()), "Add it to the chart's sql.hosts.", secrets),
                // Every replica has the CA's key, and a pod that trusts another CA cannot reach this operator at all.
                new ReceiptSigner(() -> trust.authority().keyPem().getBytes(UTF_8)));
    }

    @Produces
    @Singleton
    RewindDetector rewindDetector(OperatorConfig config) {
        return config.marksFile()
                .map(file -> new MarksFile(file).startDetector())
                .orElseGet(() -> new RewindDetector(Map.of()));
    }

    @Produces
    @Singleton
    LedgerManager ledgerKeeper(
            ApiServer api,
            Store store,
            Mirror mirror,
            RewindDetector detector,
            Events events,
            Activity activity,
            OperatorConfig config) {
        LedgerManager.RecoveryListener announce = (resource, before, after) -> {
            activity.recovered(resource);
            events.recovered(resource, before, after);
        };
        return new LedgerManager(
                store,
                new KubernetesDeclarations(api, mirror, config.cluster()),
                new KubernetesContext(api, mirror, config.namespace(), config.confirmNewPools()),
                api.clock(),
                HeartbeatPolicy.CLUSTER,
                detector,
                announce);
    }

    @Produces
    @Singleton
    Granter granter(ApiServer api, Store store, LedgerManager ledgers, GrantSources sources) {
        // The pool's queue holds one task per resource and one per release, which the server's connections bound.
        return new Granter(
                store,
                ledgers,
                sources,
                api.clock(),
                Clock.SYSTEM,
                new Random(),
                Executors.newFixedThreadPool(GRANT_THREADS));
    }
}
