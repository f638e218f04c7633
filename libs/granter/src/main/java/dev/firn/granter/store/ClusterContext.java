package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a ledger's surroundings say about it. Reads and writes behave as in {@link Store}, unless they say otherwise. */
public interface ClusterContext {
    /** The ledger's widest mark, in an object that is no custom resource and so outlives the deletion of Firn's CRDs. */
    Optional<Stored<Optional<Mark>>> mark(ResourceKey resource);

    /** Creates or replaces it. Conflicts unless it is still as it was read. */
    void writeMark(ResourceKey resource, Optional<Stored<Optional<Mark>>> read, Mark next);

    /** Those that the operator can read. */
    List<LeaderLease> leaderLeases();

    /** The resources whose ledgers have ever served one of these names. It may lag. */
    Set<ResourceKey> servedAny(String namespace, Set<String> names);

    /** Every ledger. It may lag. */
    Collection<Ledger> cachedLedgers();

    /** Whether a new pool with a {@code start} waits for a person. */
    boolean confirmsNewPools();
}
