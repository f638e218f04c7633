package dev.firn.operator.kubernetes;

import dev.firn.crds.IdLedger;
import dev.firn.crds.Marks;
import dev.firn.granter.store.ClusterContext;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.operator.cache.ClusterCache;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Stores marks as ConfigMaps in the operator's namespace, and reads the leader Leases of Kubernetes' own controllers.
 */
public record KubernetesContext(NonRetryingClient api, ClusterCache cache, String namespace, boolean confirmsNewPools)
        implements ClusterContext {
    private static final List<String> LEADERS = List.of("kube-controller-manager", "kube-scheduler");

    @Override
    public Optional<Stored<Optional<Mark>>> mark(ResourceKey resource) {
        String name = Marks.name(resource);
        return api.call(
                "ConfigMap " + name,
                client -> Optional.ofNullable(client.configMaps()
                                .inNamespace(namespace)
                                .withName(name)
                                .get())
                        .map(Marks::stored));
    }

    @Override
    public void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next) {
        ConfigMap object = Marks.of(resource, next);
        api.compareAndSwap("ConfigMap " + Marks.name(resource), client -> {
            Resource<ConfigMap> target =
                    client.configMaps().inNamespace(namespace).resource(object);
            if (read.isEmpty()) {
                requireLedger(client, resource, next.ledgerUid());
                return target.create();
            }
            JsonPatch patch = new JsonPatch().test("/metadata/uid", read.get().uid());
            read.get().value().ifPresent(mark -> patch.test("/data/" + Marks.KEY, mark.format()));
            return patch.add("/metadata/resourceVersion", read.get().version())
                    .add("/data", object.getData())
                    .applyTo(target, client);
        });
    }

    @Override
    public List<LeaderLease> leaderLeases() {
        return LEADERS.stream()
                .flatMap(name -> api.call("Lease kube-system/" + name, client -> leader(client, name)).stream())
                .toList();
    }

    @Override
    public Set<ResourceKey> servedAny(String resourceNamespace, Set<String> names) {
        return cache.servedAny(resourceNamespace, names);
    }

    @Override
    public Collection<Ledger> cachedLedgers() {
        return cache.ledgers();
    }

    /**
     * To make Firn forget a resource, a person deletes its ledger and then its mark. Without this check, a replica that
     * read the ledger just before would put the mark back, and the next resource of that name would be held.
     */
    private static void requireLedger(KubernetesClient client, ResourceKey resource, String uid) {
        IdLedger ledger =
                client.resources(IdLedger.class).withName(resource.ledgerName()).get();
        if (ledger == null || !ledger.getMetadata().getUid().equals(uid)) {
            throw new ConflictException("IdLedger " + resource.ledgerName());
        }
    }

    /** The result is empty if nobody holds the Lease, or if this cluster does not let the operator read it. */
    private static Optional<LeaderLease> leader(KubernetesClient client, String name) {
        Lease lease;
        try {
            lease = client.leases().inNamespace("kube-system").withName(name).get();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                return Optional.empty();
            }
            throw failure;
        }
        return Optional.ofNullable(lease)
                .map(Lease::getSpec)
                .filter(KubernetesContext::isHeld)
                .map(spec -> new LeaderLease(
                        spec.getAcquireTime().toInstant().toEpochMilli(),
                        spec.getRenewTime().toInstant().toEpochMilli(),
                        spec.getLeaseDurationSeconds() * 1_000L));
    }

    private static boolean isHeld(LeaseSpec spec) {
        return spec.getHolderIdentity() != null
                && !spec.getHolderIdentity().isEmpty()
                && spec.getAcquireTime() != null
                && spec.getRenewTime() != null
                && spec.getLeaseDurationSeconds() != null;
    }
}
