package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the rest of the cluster says about a ledger. Reads and writes behave as in {@link Store}, unless they say
 * otherwise.
 */
public interface ClusterContext {
    /**
     * Reads the object that holds the ledger's widest mark. It is no custom resource, so it outlives the deletion of
     * Firn's CRDs. Its value is empty if its text is mangled.
     */
    Optional<Stored<Optional<Mark>>> mark(ResourceKey resource);

    /** Creates or replaces the widest mark. Conflicts unless its object is still as it was read. */
    void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next);

    /** Reads the leader Leases of Kubernetes' own controllers, as far as the operator may. */
    List<LeaderLease> leaderLeases();

    /** Lists the resources whose ledgers have ever served one of these names. The answer may be outdated. */
    Set<ResourceKey> servedAny(String namespace, Set<String> names);

    /** Lists every ledger. The answer may be outdated. */
    Collection<Ledger> cachedLedgers();

    /** Whether a new pool with a {@code start} waits for a person. */
    boolean confirmsNewPools();
}
