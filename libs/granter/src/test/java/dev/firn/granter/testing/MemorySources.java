package dev.firn.granter.testing;

import dev.firn.granter.GrantSources;
import dev.firn.granter.ReceiptSigner;
import dev.firn.granter.store.Secrets;
import dev.firn.granter.store.SqlRows;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.SqlRow;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Secrets, and one shared row, in memory. The row is naive: it never catches up with a ledger. */
public final class MemorySources implements Secrets, SqlRows {
    public final Map<String, String> secretsByKey = new ConcurrentHashMap<>();

    /** The first ID that nobody has reserved. */
    public long maxId = 1;

    public boolean closed;

    /** The database answers when this completes. */
    public CompletableFuture<Void> awake = CompletableFuture.completedFuture(null);

    public GrantSources sources() {
        return new GrantSources(this, this, new ReceiptSigner(() -> new byte[] {1}));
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

    @Override
    public CompletableFuture<Void> close(ResourceKey resource, SqlRow row, long start) {
        return awake.thenRun(() -> closeBelow(start));
    }

    /** Returns the {@code max_id} that it had. */
    public long closeBelow(long start) {
        if (!closed && maxId > start) {
            throw new RefusedException(Reason.FrozenSettingChanged.because("The row's max_id is " + maxId + "."));
        }
        closed = true;
        return maxId;
    }

    public Range take(long size) {
        if (closed) {
            throw new RefusedException(Reason.DatabaseUnavailable.because("The row is closed."));
        }
        maxId += size;
        return new Range(maxId - size, maxId - 1);
    }
}
