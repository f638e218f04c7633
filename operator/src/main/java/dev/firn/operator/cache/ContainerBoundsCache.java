package dev.firn.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Holds every namespace's LimitRanges and ResourceQuotas, so that the webhook makes no API call. Thread-safe. */
@Singleton
public final class ContainerBoundsCache {
    private record Source(String kind, String name) {}

    private final Map<String, Map<Source, ContainerBounds>> byNamespace = new HashMap<>();

    /** Returns the bounds that satisfy every LimitRange and ResourceQuota of the namespace. */
    public synchronized ContainerBounds in(String namespace) {
        return byNamespace.getOrDefault(namespace, Map.of()).values().stream()
                .reduce(ContainerBounds.NONE, ContainerBounds::and);
    }

    /** Records the bounds that one object sets. They are empty if the object was deleted. */
    synchronized void put(HasMetadata object, Optional<ContainerBounds> bounds) {
        String namespace = object.getMetadata().getNamespace();
        Source source = new Source(object.getKind(), object.getMetadata().getName());
        Map<Source, ContainerBounds> sources = byNamespace.computeIfAbsent(namespace, key -> new HashMap<>());
        bounds.ifPresentOrElse(it -> sources.put(source, it), () -> sources.remove(source));
        byNamespace.remove(namespace, Map.of());
    }
}
