package dev.firn.manifests;

import dev.firn.granter.ledger.NameHandover;
import dev.firn.granter.store.ClusterContext;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The {@link ClusterContext} of a process that has no cluster. There are no leader Leases and no marks, since
 * {@code firn dev} detects a restore by the seals in its folder.
 *
 * @param namesServed the names that each ledger served when the manifests were loaded; no name can move until they are loaded again
 */
public record LocalClusterContext(Map<ResourceKey, Set<String>> namesServed) implements ClusterContext {
    public static LocalClusterContext of(Store store, List<ResourceKey> resources) {
        Map<ResourceKey, Set<String>> names = new HashMap<>();
        for (ResourceKey resource : resources) {
            store.ledger(resource)
                    .ifPresent(it -> names.put(
                            resource, NameHandover.served(resource, it.value()).keySet()));
        }
        return new LocalClusterContext(names);
    }

    @Override
    public Optional<Stored<Optional<Mark>>> mark(ResourceKey resource) {
        return Optional.empty();
    }

    @Override
    public void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next) {
        throw new IllegalStateException("A local history needs no marks");
    }

    @Override
    public List<LeaderLease> leaderLeases() {
        return List.of();
    }

    @Override
    public Set<ResourceKey> servedAny(String namespace, Set<String> names) {
        return namesServed.entrySet().stream()
                .filter(it -> it.getKey().namespace().equals(namespace) && !Collections.disjoint(it.getValue(), names))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    @Override
    public Collection<Ledger> cachedLedgers() {
        return List.of();
    }

    @Override
    public boolean confirmsNewPools() {
        return false;
    }
}
