package dev.firn.core.testing;

import dev.firn.core.ResourceKey;
import dev.firn.core.grant.Sources;
import dev.firn.core.protocol.Range;
import dev.firn.core.settings.SqlRow;
import dev.firn.core.store.Secrets;
import dev.firn.core.store.SqlRows;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Secrets, and one shared row, in memory. The row is naive: it never catches up with a ledger. */
public final class MemorySources implements Secrets, SqlRows {
    public final Map<String, String> secretsByKey = new ConcurrentHashMap<>();

    /** The first ID that nobody has reserved. */
    public long maxId = 1;

    /** The database answers when this completes. */
    public CompletableFuture<Void> awake = CompletableFuture.completedFuture(null);

    public Sources sources() {
        return new Sources(this, this);
    }

    @Override
    public String read(String namespace, String name, String key) {
        return Optional.ofNullable(secretsByKey.get(key)).orElseThrow(() -> Secrets.missing(namespace, name, key));
    }

    @Override
    public void checkAccess(ResourceKey resource, SqlRow row) {}

    @Override
    public CompletableFuture<Range> reserve(ResourceKey resource, SqlRow row, long counter, long size) {
        return awake.thenApply(nothing -> take(size));
    }

    public Range take(long size) {
        maxId += size;
        return new Range(maxId - size, maxId - 1);
    }
}
