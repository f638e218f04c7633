package dev.firn.cli.inspect;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.PodMode;
import dev.firn.crds.CommonSpec;
import dev.firn.crds.FirnResource;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A running pod that may draw from a pool. No ledger records who holds a range, so the pods are the only source. The component
 * names are those of the JSON output.
 *
 * @param drawsAs the names that the pod has for the pool. With only {@code *}, it holds a range once it has drawn
 */
record PoolHolder(String pool, String pod, PodMode mode, List<String> drawsAs) {
    static List<PoolHolder> find(FirnResource<?, ?> pool, ClusterInventory inventory) {
        Stream<String> allowed = pool.getSpec() instanceof CommonSpec spec
                ? Stream.ofNullable(spec.allowedNamespaces()).flatMap(List::stream)
                : Stream.empty();
        return Stream.concat(Stream.of(pool.key().namespace()), allowed)
                .distinct()
                .flatMap(namespace -> inventory.injectedPods(namespace).stream())
                .flatMap(pod -> of(pool.key(), pod).stream())
                .toList();
    }

    /** Reads what the webhook wrote into the pod, since the annotation may have changed since, and may use aliases. */
    static Optional<PoolHolder> of(ResourceKey pool, Pod pod) {
        String namespace = pod.getMetadata().getNamespace();
        List<String> names = PodMode.holders(pod).stream()
                .flatMap(container -> container.getEnv().stream())
                .filter(variable -> variable.getName().equals("FIRN_IDS"))
                .flatMap(variable -> namesFor(pool, Objects.toString(variable.getValue(), ""), namespace).stream())
                .distinct()
                .toList();
        return PodMode.of(pod)
                .filter(mode -> !names.isEmpty() && isLive(pod))
                .map(mode -> new PoolHolder(
                        pool.toString(), namespace + "/" + pod.getMetadata().getName(), mode, names));
    }

    private static List<String> namesFor(ResourceKey pool, String ids, String podNamespace) {
        try {
            Bindings bindings = Bindings.parse(ids, podNamespace);
            List<String> names = bindings.byName().keySet().stream()
                    .filter(name -> pool.equals(bindings.byName().get(name)))
                    .toList();
            return names.isEmpty() && bindings.wildcard() && pool.namespace().equals(podNamespace)
                    ? List.of("*")
                    : names;
        } catch (IllegalArgumentException unusableForTheHolderToo) {
            return List.of();
        }
    }

    /** A sidecar fetches ranges while its pod is still pending, so any pod counts that has a node and has not ended. */
    private static boolean isLive(Pod pod) {
        return pod.getSpec().getNodeName() != null
                && (pod.getStatus() == null
                        || !List.of("Succeeded", "Failed")
                                .contains(String.valueOf(pod.getStatus().getPhase())));
    }
}
