package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.SqlRow;
import java.util.concurrent.CompletableFuture;

/** The database rows that pools share with an older system, such as Leaf, during a migration. */
public interface SqlRows {
    /**
     * Throws {@link RefusedException} if the row's host is not allowed or its Secret is missing. It does not connect.
     */
    void checkAccess(ResourceKey resource, SqlRow row);
    /**
     * Reserves {@code size} numbers in the row, after moving it past {@code counter} if it is behind. It never blocks,
     * so that a slow database delays no other pool. It ends within a few seconds, or fails with a
     * {@link RefusedException}.
     */
    CompletableFuture<Range> reserve(ResourceKey resource, SqlRow row, long counter, long size);

    /**
     * Makes every later reservation in the row fail, unless one has already reached {@code start}. A row that is closed or
     * gone is left as it is. It ends within a few seconds, or fails with a {@link RefusedException} that gives the remedy.
     */
    CompletableFuture<Void> close(ResourceKey resource, SqlRow row, long start);
}
