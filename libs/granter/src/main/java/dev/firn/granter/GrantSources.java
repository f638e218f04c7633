package dev.firn.granter;

import dev.firn.granter.store.Secrets;
import dev.firn.granter.store.SqlRows;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;

/** What a grant may need besides the store: scrambling keys, shared database rows, and the signer of receipts. */
public record GrantSources(Secrets secrets, SqlRows rows, ReceiptSigner receipts) {
    /**
     * Says why the Secret or the database that these settings name cannot be used, if so. It connects to no database.
     */
    public Optional<Refusal> problem(ResourceKey resource, Settings settings) {
        try {
            PublicForms.resolve(resource, settings, secrets);
            if (settings instanceof PoolSettings pool) {
                pool.sql().ifPresent(row -> rows.checkAccess(resource, row));
            }
            return Optional.empty();
        } catch (RefusedException refused) {
            return Optional.of(refused.refusal());
        }
    }
}
