package dev.firn.test;

import dev.firn.granter.store.SqlRows;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Range;
import dev.firn.model.settings.SqlRow;
import java.util.concurrent.CompletableFuture;

/**
 * Fails if the granter asks for a database. It never should, since {@link TestSubstitutes#withoutExternalParts} removes
 * each pool's SQL store.
 */
final class UnusedSqlRows implements SqlRows {
    @Override
    public void checkAccess(ResourceKey resource, SqlRow row) {
        throw stillHasRow(resource);
    }

    @Override
    public CompletableFuture<Range> reserve(ResourceKey resource, SqlRow row, long counter, long size) {
        throw stillHasRow(resource);
    }

    @Override
    public CompletableFuture<Void> close(ResourceKey resource, SqlRow row, long start) {
        throw stillHasRow(resource);
    }

    private static IllegalStateException stillHasRow(ResourceKey resource) {
        return new IllegalStateException(resource + " still has spec.store.sql");
    }
}
