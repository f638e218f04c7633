package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers the latest mark that this replica has read of each ledger. A later read that shows less means that etcd
 * went back, however young the snapshot. {@link LostHistoryDetector} makes that comparison. Thread-safe.
 */
public final class RewindDetector {
    private final Map<ResourceKey, Mark> latest;

    /** Begins with the marks that an earlier process of this replica had seen. */
    public RewindDetector(Map<ResourceKey, Mark> earlier) {
        this.latest = new ConcurrentHashMap<>(earlier);
    }

    /** The marks to save for this replica's next process. */
    public Map<ResourceKey, Mark> marks() {
        return Map.copyOf(latest);
    }

    /**
     * Returns the latest mark. Call it before reading the ledger, since another thread may see a newer one during that
     * read.
     */
    Optional<Mark> recall(ResourceKey resource) {
        return Optional.ofNullable(latest.get(resource));
    }

    /** Remembers this read. An earlier mark stays for as long as it shows something that the ledger does not. */
    void note(ResourceKey resource, Stored<Ledger> stored, long clockMs) {
        Ledger ledger = stored.value();
        latest.compute(resource, (key, earlier) -> {
            if (earlier != null
                    && earlier.ledgerUid().equals(stored.uid())
                    && !LostHistoryDetector.applySeenMark(ledger, stored.uid(), earlier, 0)
                            .equals(ledger)) {
                return earlier;
            }
            return ledger.recoveryCause() == Ledger.RecoveryCause.None ? Mark.of(stored.uid(), ledger, clockMs) : null;
        });
    }
}
