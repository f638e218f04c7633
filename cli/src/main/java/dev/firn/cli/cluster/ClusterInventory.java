package dev.firn.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.firn.crds.CommonSpec;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.KubernetesNames;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads Firn's objects from one cluster, in one namespace or in all. */
public record ClusterInventory(KubernetesClient client, Optional<String> namespace) {
    /** Returns the generators and pools, sorted by namespace and name. */
    public List<FirnResource<?, ?>> resources() {
        return Stream.of(Kind.values())
                .<FirnResource<?, ?>>flatMap(kind -> list(FirnResource.type(kind)).stream())
                .sorted(Comparator.comparing(resource -> resource.key().toString()))
                .toList();
    }

    /** Returns the resources with this name or, if there are none, those with this alias. */
    public static List<FirnResource<?, ?>> named(String name, List<FirnResource<?, ?>> resources) {
        List<FirnResource<?, ?>> owners =
                resources.stream().filter(it -> it.key().name().equals(name)).toList();
        return !owners.isEmpty()
                ? owners
                : resources.stream()
                        .filter(it -> it.getSpec() instanceof CommonSpec spec
                                && requireNonNullElse(spec.aliases(), List.of()).contains(name))
                        .toList();
    }

    public Map<ResourceKey, IdLedger> ledgers() {
        Map<ResourceKey, IdLedger> ledgers = new LinkedHashMap<>();
        client.resources(IdLedger.class).list().getItems().stream()
                .filter(ledger -> namespace
                        .orElse(ledger.key().namespace())
                        .equals(ledger.key().namespace()))
                .forEach(ledger -> ledgers.put(ledger.key(), ledger));
        return ledgers;
    }

    public Optional<IdLedger> ledger(ResourceKey resource) {
        return Optional.ofNullable(
                client.resources(IdLedger.class).withName(resource.ledgerName()).get());
    }

    /** Returns each resource's Leases. They are found by label, so the operator's namespace need not be known. */
    public Map<ResourceKey, List<Stored<WorkerLease>>> leases() {
        String selector = Leases.NAMESPACE_LABEL + namespace.map(it -> "=" + it).orElse("");
        return client.leases().inAnyNamespace().withLabelSelector(selector).list().getItems().stream()
                .sorted(Comparator.comparingInt(Leases::workerId))
                .collect(Collectors.groupingBy(
                        Leases::resource, Collectors.mapping(Leases::stored, Collectors.toList())));
    }

    /** Returns the mode of each pod that the webhook set up in a namespace, by UID. It is empty if pods may not be listed. */
    public Map<String, PodMode> podModes(String podNamespace) {
        Map<String, PodMode> modes = new HashMap<>();
        injectedPods(podNamespace)
                .forEach(pod -> PodMode.of(pod)
                        .ifPresent(mode -> modes.put(pod.getMetadata().getUid(), mode)));
        return modes;
    }

    /** Returns the pods that the webhook set up in a namespace, or none if pods may not be listed. */
    public List<Pod> injectedPods(String podNamespace) {
        try {
            return client.pods()
                    .inNamespace(podNamespace)
                    .withLabel(KubernetesNames.INJECTED_LABEL)
                    .list()
                    .getItems();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw failure;
            }
            return List.of();
        }
    }

    public <T extends HasMetadata> List<T> list(Class<T> type) {
        return namespace
                .map(it -> client.resources(type).inNamespace(it).list())
                .orElseGet(() -> client.resources(type).inAnyNamespace().list())
                .getItems();
    }
}
