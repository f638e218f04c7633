package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Declaration;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class NameRegistryTest {
    private static final ResourceKey OLD = new ResourceKey("shop", "old");
    private static final ResourceKey NEW = new ResourceKey("shop", "new");

    private final NameRegistry names = new NameRegistry();

    @Test
    void theYoungerResourceIsRefusedUntilTheOlderGivesTheAliasUp() {
        names.put(OLD, List.of(pool(1, "id")), Optional.empty());
        names.put(NEW, List.of(pool(2, "id")), Optional.empty());

        assertThat(names.findConflict(OLD, pool(1, "id"))).isEmpty();
        assertRefused(
                        Reason.NameTaken,
                        names.findConflict(NEW, pool(2, "id")).orElseThrow().refusal())
                .contains("shop/old had the name id first");

        assertThat(names.put(OLD, List.of(pool(1)), Optional.empty())).containsExactly(NEW);
        assertThat(names.findConflict(NEW, pool(2, "id"))).isEmpty();
    }

    @Test
    void anAliasConflictsWithAResourcesOwnNameInItsNamespaceOnly() {
        names.put(OLD, List.of(pool(1)), Optional.empty());

        assertThat(names.findConflict(NEW, pool(2, "old"))).contains(new NameRegistry.Conflict("old", OLD));
        assertThat(names.findConflict(new ResourceKey("mail", "new"), pool(2, "old")))
                .isEmpty();
    }

    private static Declaration pool(long createdAtMs, String... aliases) {
        CommonSettings common =
                new CommonSettings(List.of(), List.of(aliases), EncodingSettings.PLAIN, ClusterShare.WHOLE);
        PoolSettings pool = new PoolSettings(OptionalLong.of(1), 9, 1, 1, 1, 1_000, 0, Optional.empty(), common);
        return Declaration.of(Kind.SegmentPool, "uid", createdAtMs, new Declaration.Valid(pool));
    }
}
