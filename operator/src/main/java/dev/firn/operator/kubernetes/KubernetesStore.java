package dev.firn.operator.kubernetes;

import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Stores ledgers as IdLedger objects, and workerId leases as Leases in the operator's namespace. Every update is a
 * compare-and-swap on the UID, the resourceVersion and the value, because a restored etcd reuses versions.
 */
public final class KubernetesStore implements Store {
    /** This limits {@link #forEach} over all resources. Its queue holds at most one batch for each grant thread. */
    private static final int CONCURRENT_CALLS = 16;

    /** This value stops the API server from tracking who wrote each field, which would enlarge every list and watch. */
    private static final List<Map<String, String>> NO_FIELD_OWNERS = List.of(Map.of());

    private final ThreadPoolExecutor callers = new ThreadPoolExecutor(
            CONCURRENT_CALLS, CONCURRENT_CALLS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
    private final NonRetryingClient api;
    private final String namespace;

    public KubernetesStore(NonRetryingClient api, String namespace) {
        this.api = api;
        this.namespace = namespace;
        callers.allowCoreThreadTimeOut(true);
    }

    @Override
    public Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return api.call(
                ledgerOf(resource),
                client -> Optional.ofNullable(client.resources(IdLedger.class)
                                .withName(resource.ledgerName())
                                .get())
                        .map(IdLedger::stored));
    }

    @Override
    public Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        return api.compareAndSwap(
                ledgerOf(resource),
                client ->
                        client.resource(IdLedger.of(resource, ledger)).create().stored());
    }

    /** This uses a JSON Patch, because a PUT cannot test the ledger's value. */
    @Override
    public Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        IdLedger object = IdLedger.of(resource, next);
        JsonPatch patch = new JsonPatch().test("/metadata/uid", read.uid());
        IdLedger.of(resource, read.value()).getSpec().movingFields().forEach(patch::test);
        read.value().notes().toAnnotations().forEach((name, value) -> patch.test(JsonPatch.annotation(name), value));
        patch.add("/metadata/resourceVersion", read.version()).add("/spec", object.getSpec());
        if (!next.notes().equals(read.value().notes())) {
            patch.add("/metadata/annotations", object.getMetadata().getAnnotations());
        }
        return api.compareAndSwap(
                ledgerOf(resource),
                client -> patch.applyTo(client.resource(object), client).stored());
    }

    @Override
    public List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return list(resource, new ListOptions());
    }

    /**
     * Reads from the API server's watch cache. Before Kubernetes 1.31, any other list decodes every resource's Leases.
     */
    @Override
    public List<Stored<WorkerLease>> cachedLeases(ResourceKey resource) {
        return list(resource, new ListOptionsBuilder().withResourceVersion("0").build());
    }

    @Override
    public Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        String name = Leases.name(resource, workerId);
        return api.call(
                "Lease " + name,
                client ->
                        Optional.ofNullable(leases(client).withName(name).get()).map(Leases::stored));
    }

    @Override
    public Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        return api.compareAndSwap(
                "Lease " + Leases.name(resource, lease.workerId()),
                client -> Leases.stored(
                        leases(client).resource(Leases.of(resource, lease)).create()));
    }

    /** This uses a JSON Patch, because a PUT can re-create a deleted Lease and cannot test its value. */
    @Override
    public Stored<WorkerLease> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        Lease object = Leases.of(resource, next);
        JsonPatch patch = new JsonPatch().test("/metadata/uid", read.uid());
        Leases.knownAnnotations(read.value()).forEach((name, value) -> patch.test(JsonPatch.annotation(name), value));
        patch.add("/metadata/resourceVersion", read.version())
                .add("/metadata/annotations", object.getMetadata().getAnnotations())
                .add("/metadata/managedFields", NO_FIELD_OWNERS)
                .add("/spec", object.getSpec());
        return api.compareAndSwap(
                "Lease " + object.getMetadata().getName(),
                client -> Leases.stored(patch.applyTo(leases(client).resource(object), client)));
    }

    /** After one call fails, those that have not begun are not made. */
    @Override
    public <T, R> List<R> forEach(List<T> items, Function<T, R> call) {
        if (items.size() == 1) {
            return Store.super.forEach(items, call);
        }
        List<CompletableFuture<R>> results = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> call.apply(item), callers))
                .toList();
        try {
            return results.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException failure) {
            results.forEach(result -> result.cancel(false));
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    private List<Stored<WorkerLease>> list(ResourceKey resource, ListOptions options) {
        return api.call(
                "the Leases of " + resource,
                client -> leases(client).withLabels(Leases.selector(resource)).list(options).getItems().stream()
                        .map(Leases::stored)
                        .toList());
    }

    private NonNamespaceOperation<Lease, LeaseList, Resource<Lease>> leases(KubernetesClient client) {
        return client.leases().inNamespace(namespace);
    }

    private static String ledgerOf(ResourceKey resource) {
        return "IdLedger " + resource.ledgerName();
    }
}
