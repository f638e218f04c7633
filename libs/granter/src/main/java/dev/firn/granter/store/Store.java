package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads and writes ledgers and Leases. Every read but {@link #cachedLeases} is uncached, and every write is sent once.
 *
 * <p>A write throws {@link ConflictException} if it certainly did not happen. Any method may throw {@link
 * StoreException}, after which a write may have happened, or may yet.
 *
 * <p>An update is a compare-and-swap. It must compare the value as well as the version, since a restored store may use
 * a version number a second time.
 */
public interface Store {
    Optional<Stored<Ledger>> ledger(ResourceKey resource);

    /** Creates the ledger. Conflicts if it exists. */
    Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger);

    /** Conflicts unless the ledger is still as it was read. Never creates one. */
    Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next);

    List<Stored<WorkerLease>> leases(ResourceKey resource);

    /**
     * Lists the Leases as they were at some earlier time, which may cost far less. An update of an outdated one
     * conflicts.
     */
    default List<Stored<WorkerLease>> cachedLeases(ResourceKey resource) {
        return leases(resource);
    }

    Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId);

    /** Creates the Lease. Conflicts if it exists. */
    Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease);

    /** Conflicts unless the Lease is still as it was read. Never creates one. */
    Stored<WorkerLease> updateLease(ResourceKey resource, Stored<WorkerLease> read, WorkerLease next);

    /** Makes a call for each item, and returns the results in order. A store may make several at once. */
    default <T, R> List<R> forEach(List<T> items, Function<T, R> call) {
        return items.stream().map(call).toList();
    }
}
