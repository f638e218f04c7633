package dev.firn.operator.cache;

import static java.util.Objects.requireNonNull;

import dev.firn.granter.ledger.NameHandover;
import dev.firn.granter.store.Ledger;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the ledgers that have ever served a name, without a scan of them all. Not thread-safe. */
final class ServedNameIndex {
    private record Name(String namespace, String name) {}

    private final Map<ResourceKey, Set<String>> byResource = new HashMap<>();
    private final Map<Name, Set<ResourceKey>> byName = new HashMap<>();

    void put(ResourceKey resource, Optional<Ledger> ledger) {
        Set<String> names =
                ledger.map(it -> NameHandover.served(resource, it).keySet()).orElse(Set.of());
        Set<String> before = byResource.getOrDefault(resource, Set.of());
        if (names.equals(before)) {
            return;
        }
        for (String name : before) {
            Name key = new Name(resource.namespace(), name);
            requireNonNull(byName.get(key)).remove(resource);
            byName.remove(key, Set.of());
        }
        names.forEach(name -> byName.computeIfAbsent(new Name(resource.namespace(), name), key -> new HashSet<>())
                .add(resource));
        byResource.put(resource, Set.copyOf(names));
        byResource.remove(resource, Set.of());
    }

    Set<ResourceKey> servedAny(String namespace, Set<String> names) {
        return names.stream()
                .flatMap(name -> byName.getOrDefault(new Name(namespace, name), Set.of()).stream())
                .collect(Collectors.toSet());
    }
}
