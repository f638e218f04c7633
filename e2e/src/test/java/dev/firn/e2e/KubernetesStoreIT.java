package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.crds.Marks;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Waits;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreContract;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.kubernetes.KubernetesContext;
import dev.firn.operator.kubernetes.KubernetesStore;
import dev.firn.operator.kubernetes.NonRetryingClient;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Store contract on a real API server, and what only that server can show. */
class KubernetesStoreIT extends StoreContract {
    private static final String NAMESPACE = "default";

    private static Cluster cluster;
    private static NonRetryingClient api;

    /** A running operator would take these ledgers for damaged ones, and write to them. */
    @BeforeAll
    static void stopTheOperator() {
        cluster = Cluster.shared();
        cluster.stopOperator();
        // Only the operator's name may edit a ledger. The group lets it keep Leases outside its own namespace.
        api = new NonRetryingClient(
                new ConfigBuilder(cluster.config())
                        .withImpersonateUsername(AccessIT.OPERATOR)
                        .withImpersonateGroups("system:masters")
                        .build(),
                Clock.SYSTEM);
    }

    @AfterAll
    static void startTheOperator() {
        api.close();
        cluster.startOperator();
    }

    @Override
    protected Store store() {
        return new KubernetesStore(api, NAMESPACE);
    }

    @AfterEach
    @Override
    protected void deleteLedger() {
        cluster.client()
                .resources(IdLedger.class)
                .withName(resource.ledgerName())
                .delete();
    }

    @Override
    protected void deleteLease(int workerId) {
        cluster.client()
                .leases()
                .inNamespace(NAMESPACE)
                .withName(Leases.name(resource, workerId))
                .delete();
    }

    @Test
    void theCachedListCatchesUpAndHoldsOnlyTheResourcesOwnLeases() {
        store().createLease(new ResourceKey("other", resource.name()), WorkerLease.blank(1, 1));
        Stored<WorkerLease> own = store().createLease(resource, WorkerLease.blank(2, 1));

        Waits.until(
                "it has caught up",
                () -> assertThat(store().cachedLeases(resource)).containsExactly(own));
    }

    @Test
    void aMarkIsNotPutBackOnceItsLedgerHasBeenDeleted() {
        KubernetesContext context = new KubernetesContext(api, new ClusterCache(), NAMESPACE, true);
        Stored<Ledger> read = store().createLedger(resource, poolLedger(5));
        Mark mark = Mark.of(read.uid(), read.value(), System.currentTimeMillis());
        context.writeMark(resource, Optional.empty(), mark);
        assertThat(context.mark(resource)).isPresent();

        deleteLedger();
        cluster.client()
                .configMaps()
                .inNamespace(NAMESPACE)
                .withName(Marks.name(resource))
                .delete();

        assertThatThrownBy(() -> context.writeMark(resource, Optional.empty(), mark))
                .isInstanceOf(ConflictException.class);
        assertThat(context.mark(resource)).isEmpty();
    }

    @Test
    void theSchemaRefusesToLowerACounter() {
        Stored<Ledger> read = store().createLedger(resource, poolLedger((1L << 53) + 1));
        assertThatThrownBy(() -> store().updateLedger(resource, read, poolLedger(1L << 53)))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("the counter only rises");
    }

    @Test
    void theSchemaRefusesToLowerAHorizon() {
        Ledger ledger = generatorLedger();
        WorkerAllocation was = (WorkerAllocation) ledger.allocation();
        Ledger lowered = ledger.withAllocation(
                new WorkerAllocation(was.settings(), was.horizonMs() - 1, was.fenceMs(), was.usedWorkerIds()));
        Stored<Ledger> read = store().createLedger(resource, ledger);
        assertThatThrownBy(() -> store().updateLedger(resource, read, lowered)).hasMessageContaining("only rise");
    }

    @Test
    void aLeaseStrippedOfItsAnnotationsIsBlankAndCanBeWritten() {
        Stored<WorkerLease> blank = store().createLease(resource, WorkerLease.blank(0, 1));
        store().updateLease(resource, blank, held(blank, Long.MAX_VALUE >> 20));
        cluster.kubectl("-n", NAMESPACE, "patch", "lease", Leases.name(resource, 0), "--type=merge")
                .with("-p", "{\"metadata\": {\"annotations\": null}}")
                .run();

        Stored<WorkerLease> stripped = store().lease(resource, 0).orElseThrow();
        assertThat(WorkerLease.isBlank(stripped)).isTrue();
        assertThat(WorkerLease.isBlank(store().updateLease(resource, stripped, held(stripped, 1))))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {-7_000, 7_000})
    void aReplicaWhoseClockDisagreesWithTheApiServersHasNoTime(long skewMs) {
        store().ledger(resource);
        assertThat(api.clock().nowMs()).isCloseTo(System.currentTimeMillis(), within(1_000L));

        Clock skewed = new Clock() {
            @Override
            public long wallMs() {
                return Clock.SYSTEM.wallMs() + skewMs;
            }

            @Override
            public long monotonicNs() {
                return Clock.SYSTEM.monotonicNs();
            }
        };
        try (NonRetryingClient replica = new NonRetryingClient(cluster.config(), skewed)) {
            new KubernetesStore(replica, NAMESPACE).ledger(resource);
            assertThatThrownBy(replica.clock()::nowMs).hasMessageContaining("OperatorClockSkewed");
        }
    }
}
