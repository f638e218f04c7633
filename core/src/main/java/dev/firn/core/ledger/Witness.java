package dev.firn.core.ledger;

import dev.firn.core.ResourceKey;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.Stored;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The most that this replica has seen of each ledger. It notices even a young snapshot, but only while it lives. */
final class Witness {
    record Seen(String uid, long heartbeatMs, long highWaterMark) {
        static Seen of(Stored<Ledger> stored) {
            Ledger ledger = stored.value();
            return new Seen(
                    stored.uid(),
                    ledger.heartbeatMs(),
                    ledger.frozen() ? ledger.allocation().highWaterMark() : 0);
        }

        boolean isBeyond(Stored<Ledger> stored) {
            Seen read = of(stored);
            return uid.equals(read.uid) && (heartbeatMs > read.heartbeatMs || highWaterMark > read.highWaterMark);
        }

        private Seen merge(Seen later) {
            return uid.equals(later.uid)
                    ? new Seen(
                            uid, Math.max(heartbeatMs, later.heartbeatMs), Math.max(highWaterMark, later.highWaterMark))
                    : later;
        }
    }

    private final Map<ResourceKey, Seen> seen = new ConcurrentHashMap<>();

    /** Ask before the read: what another thread sees during it may rightly be newer. */
    Optional<Seen> recall(ResourceKey resource) {
        return Optional.ofNullable(seen.get(resource));
    }

    void note(ResourceKey resource, Stored<Ledger> stored) {
        if (stored.value().doubt() == Ledger.Doubt.None) {
            seen.merge(resource, Seen.of(stored), Seen::merge);
        } else {
            seen.remove(resource); // The ledger itself now remembers.
        }
    }
}
