package dev.firn.operator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.ledger.SharedNameLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class MirrorTest {
    private static final ResourceKey ORDERS = new ResourceKey("shop", "orders");
    private static final ResourceKey RIVAL = new ResourceKey("shop", "rival");

    private final Mirror mirror = new Mirror();

    /** As if a pool with these aliases had been applied and reconciled. */
    public static void serve(Mirror mirror, ResourceKey resource, String... aliases) {
        Declaration declaration = declaration(5, aliases);
        mirror.putDeclaration(resource, Kind.SegmentPool, Optional.of(declaration));
        RangeAllocation allocation =
                new RangeAllocation((PoolSettings) declaration.settings().orElseThrow(), 0, 0, 0);
        mirror.putLedger(
                resource,
                Optional.of(new Stored<>(
                        "uid",
                        "1",
                        new Ledger(
                                "uid",
                                true,
                                true,
                                0,
                                Ledger.RecoveryCause.None,
                                Optional.empty(),
                                allocation,
                                LedgerNotes.NONE))));
    }

    /** As if its ledger had been written with this floor. */
    public static void raiseFloor(Mirror mirror, ResourceKey resource, long floor) {
        Ledger ledger = mirror.ledger(resource).orElseThrow().value();
        Ledger raised = ledger.withAllocation(((RangeAllocation) ledger.allocation()).advanceTo(floor))
                .withNotes(ledger.notes().withFloor(floor, 0));
        mirror.putLedger(resource, Optional.of(new Stored<>("uid", "2", raised)));
    }

    /** As if it were a new pool that waits for {@code firn start}. */
    public static void unconfirm(Mirror mirror, ResourceKey resource) {
        Ledger ledger = mirror.ledger(resource).orElseThrow().value();
        Ledger held = ledger.withDeclaration(false, Optional.empty())
                .withNotes(ledger.notes().withUnconfirmed(true));
        mirror.putLedger(resource, Optional.of(new Stored<>("uid", "2", held)));
    }

    @Test
    void theNamesOfAnUnconfirmedPoolAreAnsweredWithItsRemedy() {
        serve(mirror, ORDERS, "Order.Id");
        unconfirm(mirror, ORDERS);
        for (String name : List.of("orders", "Order.Id")) {
            assertThat(mirror.lookUp("shop", name)).isInstanceOfSatisfying(Refusal.class, refusal -> {
                assertThat(refusal.reason()).isEqualTo("StartUnconfirmed");
                assertThat(refusal.detail()).contains("firn start orders -n shop");
            });
        }
    }

    @Test
    void findsNamesAndAliasesInTheirOwnNamespaceAndCaseOnly() {
        serve(mirror, ORDERS, "Order.Id");
        assertThat(Stream.of("orders", "Order.Id").map(name -> mirror.lookUp("shop", name)))
                .containsOnly(new Reply.Found(ORDERS));
        assertThat(List.of(mirror.lookUp("shop", "order.id"), mirror.lookUp("mail", "orders")))
                .hasOnlyElementsOfType(Refusal.class);
    }

    @Test
    void aRivalIsInvalidUntilTheNameIsGivenUpAndIsThenWoken() {
        serve(mirror, ORDERS, "id");
        Declaration older = declaration(1, "id");
        mirror.putDeclaration(RIVAL, Kind.SegmentPool, Optional.of(older));
        assertThat(mirror.withNamesChecked(RIVAL, older).settings()).isEmpty();
        assertThat(mirror.withNamesChecked(ORDERS, declaration(5, "id")).settings())
                .isPresent();
        assertThat(mirror.withNamesChecked(new ResourceKey("shop", "id"), declaration(9))
                        .settings())
                .isEmpty();

        List<ResourceKey> woken = new ArrayList<>();
        mirror.onChange(woken::add);
        serve(mirror, ORDERS);
        assertThat(woken).containsExactly(RIVAL);
        assertThat(mirror.withNamesChecked(RIVAL, older)).isEqualTo(older);
    }

    @Test
    void findsTheLedgersThatServedANameForAsLongAsTheyExist() {
        serve(mirror, ORDERS, "id");
        Stored<Ledger> aliased = mirror.ledger(ORDERS).orElseThrow();
        serve(mirror, ORDERS);
        Ledger remembering =
                mirror.ledger(ORDERS).orElseThrow().value().withNotes(LedgerNotes.NONE.withNames(Map.of("id", 1L)));
        mirror.putLedger(ORDERS, Optional.of(new Stored<>("uid", "2", remembering)));
        mirror.putDeclaration(ORDERS, Kind.SegmentPool, Optional.empty());

        Settings wanted = aliased.value().allocation().settings();
        assertThat(mirror.sharedNameLedgers(RIVAL, wanted))
                .containsExactly(new SharedNameLedger(
                        ORDERS, false, mirror.ledger(ORDERS).orElseThrow()));
        assertThat(mirror.sharedNameLedgers(new ResourceKey("mail", "rival"), wanted))
                .isEmpty();

        mirror.putLedger(ORDERS, Optional.empty());
        assertThat(mirror.sharedNameLedgers(RIVAL, wanted)).isEmpty();
    }

    @Test
    void forgetsAResourceOnceNothingOfItIsLeft() {
        serve(mirror, ORDERS, "id");
        mirror.putDeclaration(ORDERS, Kind.SegmentPool, Optional.empty());
        assertThat(mirror.lookUp("shop", "id")).isInstanceOf(Refusal.class);
        mirror.putLedger(ORDERS, Optional.empty());
        assertThat(mirror.resources()).isEmpty();
    }

    private static Declaration declaration(long createdAtMs, String... aliases) {
        CommonSettings common =
                new CommonSettings(List.of(), List.of(aliases), EncodingSettings.PLAIN, ClusterShare.WHOLE);
        PoolSettings pool = new PoolSettings(OptionalLong.of(1), 9, 1, 1, 1, 1_000, 0, Optional.empty(), common);
        return Declaration.of(Kind.SegmentPool, "uid", createdAtMs, new Declaration.Valid(pool));
    }
}
