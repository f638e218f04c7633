package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.settings.SqlRow;
import java.util.Optional;

/**
 * A pool's move from a shared row to its own counter. The row is closed first, since a Leaf server that reserved in it
 * later would get the IDs that the pool is about to issue.
 *
 * @param start where the pool goes on
 */
public record RowHandover(SqlRow row, long start) {
    /** Empty unless these settings would have the ledger leave its row. */
    static Optional<RowHandover> of(Ledger ledger, Settings wanted) {
        return ledger.frozen()
                        && ledger.allocation().settings() instanceof PoolSettings was
                        && wanted instanceof PoolSettings is
                        && is.countsFromStart()
                ? was.sql().map(row -> new RowHandover(row, is.start().getAsLong()))
                : Optional.empty();
    }
}
