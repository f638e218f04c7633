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
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.config.OperatorConfig;
import dev.firn.operator.health.InformerCheck;
import dev.firn.operator.kubernetes.EventRecorder;
import dev.firn.operator.kubernetes.KubernetesContext;
import dev.firn.operator.kubernetes.KubernetesDeclarations;
import dev.firn.operator.kubernetes.KubernetesSecrets;
import dev.firn.operator.kubernetes.KubernetesStore;
import dev.firn.operator.kubernetes.NonRetryingClient;
import dev.firn.operator.metrics.ResourceMetrics;
import dev.firn.operator.tls.CaManager;
import dev.firn.sql.JdbcRows;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.InformerStoppedHandler;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.quarkus.arc.Unremovable;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;

/** Builds the granter's objects on top of Kubernetes, and the beans that configure the Operator SDK. */
final class OperatorBeans {
    private static final Logger LOG = Logger.getLogger(OperatorBeans.class);

    /** A grant thread serves one resource at a time, and blocks on the API server while it does. */
    private static final int GRANT_THREADS = 16;

    @Produces
    @Singleton
    NonRetryingClient nonRetryingClient(KubernetesClient shared) {
        return new NonRetryingClient(shared.getConfiguration(), Clock.SYSTEM);
    }

    @Produces
    @Singleton
    ClusterCache clusterCache() {
        return new ClusterCache();
    }

    /** Turns the SDK's own meters off, so that the operator exports only the documented ones. */
    @Produces
    @Singleton
    Metrics sdkMetrics() {
        return Metrics.NOOP;
    }

    /** The SDK's default handler would exit at once. {@link InformerCheck} leaves that to the kubelet. */
    @Produces
    @Singleton
    @Unremovable
    InformerStoppedHandler informerStoppedHandler() {
        return (informer, failure) -> {
            if (failure != null) {
                LOG.errorf(
                        failure,
                        "The informer of %s has stopped",
                        informer.getApiTypeClass().getSimpleName());
            }
        };
    }

    @Produces
    @Singleton
    Store store(NonRetryingClient api, OperatorConfig config) {
        return new KubernetesStore(api, config.namespace());
    }

    @Produces
    @Singleton
    GrantSources sources(NonRetryingClient api, CaManager caManager, OperatorConfig config) {
        Secrets secrets = new KubernetesSecrets(api, config.secretNames().orElse(List.of()));
        return new GrantSources(
                secrets,
                new JdbcRows(config.sqlHosts().orElse(List.of()), "Add it to the chart's sql.hosts.", secrets),
                // The CA's key signs receipts because every replica has it. A pod that trusts another CA cannot reach
                // this operator at all.
                new ReceiptSigner(() -> caManager.authority().keyPem().getBytes(UTF_8)));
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
    LedgerManager ledgerManager(
            NonRetryingClient api,
            Store store,
            ClusterCache cache,
            RewindDetector detector,
            EventRecorder events,
            ResourceMetrics metrics,
            OperatorConfig config) {
        LedgerManager.RecoveryListener announce = (resource, before, after) -> {
            metrics.recovered(resource);
            events.recovered(resource, before, after);
        };
        return new LedgerManager(
                store,
                new KubernetesDeclarations(api, cache, config.cluster()),
                new KubernetesContext(api, cache, config.namespace(), config.confirmNewPools()),
                api.clock(),
                HeartbeatPolicy.CLUSTER,
                detector,
                announce);
    }

    @Produces
    @Singleton
    Granter granter(NonRetryingClient api, Store store, LedgerManager ledgers, GrantSources sources) {
        // The pool's queue holds one task for each resource and one for each release, so the server's open connections
        // bound it.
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
