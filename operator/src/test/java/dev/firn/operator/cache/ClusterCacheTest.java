package dev.firn.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.ledger.SharedNameLedger;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.OrderingLease;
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

public class ClusterCacheTest {
    private static final ResourceKey ORDERS = new ResourceKey("shop", "orders");
    private static final ResourceKey RIVAL = new ResourceKey("shop", "rival");

    private final ClusterCache cache = new ClusterCache();

    /** As if a pool with these aliases had been applied and reconciled. */
    public static void serve(ClusterCache cache, ResourceKey resource, String... aliases) {
        Declaration declaration = declaration(5, aliases);
        cache.putDeclaration(resource, Kind.SegmentPool, Optional.of(declaration));
        RangeAllocation allocation =
                new RangeAllocation((PoolSettings) declaration.settings().orElseThrow(), 0, 0, 0);
        cache.putLedger(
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
    public static void raiseFloor(ClusterCache cache, ResourceKey resource, long floor) {
        Ledger ledger = cache.ledger(resource).orElseThrow().value();
        Ledger raised = ledger.withAllocation(((RangeAllocation) ledger.allocation()).advanceTo(floor))
                .withNotes(ledger.notes().withFloor(floor, 0));
        cache.putLedger(resource, Optional.of(new Stored<>("uid", "2", raised)));
    }

    /** As if it were a new pool that waits for {@code firn start}. */
    public static void unconfirm(ClusterCache cache, ResourceKey resource) {
        Ledger ledger = cache.ledger(resource).orElseThrow().value();
        Ledger held = ledger.withDeclaration(false, Optional.empty())
                .withNotes(ledger.notes().withUnconfirmed(true));
        cache.putLedger(resource, Optional.of(new Stored<>("uid", "2", held)));
    }

    @Test
    void theNamesOfAnUnconfirmedPoolAreAnsweredWithItsRemedy() {
        serve(cache, ORDERS, "Order.Id");
        unconfirm(cache, ORDERS);
        for (String name : List.of("orders", "Order.Id")) {
            assertThat(cache.lookUp("shop", name)).isInstanceOfSatisfying(Refusal.class, refusal -> {
                assertThat(refusal.reason()).isEqualTo("StartUnconfirmed");
                assertThat(refusal.detail()).contains("firn start orders -n shop");
            });
        }
    }

    @Test
    void aRenewalOfTheOrderingLeaseWakesNoReconciler() {
        serve(cache, ORDERS);
        List<ResourceKey> woken = new ArrayList<>();
        cache.onChange(woken::add);
        Ledger ledger = cache.ledger(ORDERS).orElseThrow().value();
        OrderingLease renewed = new OrderingLease("next", Optional.empty(), "", 0, 0);
        cache.putLedger(
                ORDERS,
                Optional.of(new Stored<>(
                        "uid", "2", ledger.withNotes(ledger.notes().withOrderingLease(Optional.of(renewed))))));
        assertThat(woken).isEmpty();

        raiseFloor(cache, ORDERS, 9);
        assertThat(woken).containsExactly(ORDERS);
    }

    @Test
    void findsNamesAndAliasesInTheirOwnNamespaceAndCaseOnly() {
        serve(cache, ORDERS, "Order.Id");
        assertThat(Stream.of("orders", "Order.Id").map(name -> cache.lookUp("shop", name)))
                .containsOnly(new Reply.Found(ORDERS));
        assertThat(List.of(cache.lookUp("shop", "order.id"), cache.lookUp("mail", "orders")))
                .hasOnlyElementsOfType(Refusal.class);
    }

    @Test
    void aRivalIsInvalidUntilTheNameIsGivenUpAndIsThenWoken() {
        serve(cache, ORDERS, "id");
        Declaration older = declaration(1, "id");
        cache.putDeclaration(RIVAL, Kind.SegmentPool, Optional.of(older));
        assertThat(cache.withNamesChecked(RIVAL, older).settings()).isEmpty();
        assertThat(cache.withNamesChecked(ORDERS, declaration(5, "id")).settings())
                .isPresent();
        assertThat(cache.withNamesChecked(new ResourceKey("shop", "id"), declaration(9))
                        .settings())
                .isEmpty();

        List<ResourceKey> woken = new ArrayList<>();
        cache.onChange(woken::add);
        serve(cache, ORDERS);
        assertThat(woken).containsExactly(RIVAL);
        assertThat(cache.withNamesChecked(RIVAL, older)).isEqualTo(older);
    }

    @Test
    void findsTheLedgersThatServedANameForAsLongAsTheyExist() {
        serve(cache, ORDERS, "id");
        Stored<Ledger> aliased = cache.ledger(ORDERS).orElseThrow();
        serve(cache, ORDERS);
        Ledger remembering =
                cache.ledger(ORDERS).orElseThrow().value().withNotes(LedgerNotes.NONE.withNames(Map.of("id", 1L)));
        cache.putLedger(ORDERS, Optional.of(new Stored<>("uid", "2", remembering)));
        cache.putDeclaration(ORDERS, Kind.SegmentPool, Optional.empty());

        Settings wanted = aliased.value().allocation().settings();
        assertThat(cache.sharedNameLedgers(RIVAL, wanted))
                .containsExactly(
                        new SharedNameLedger(ORDERS, false, cache.ledger(ORDERS).orElseThrow()));
        assertThat(cache.sharedNameLedgers(new ResourceKey("mail", "rival"), wanted))
                .isEmpty();

        cache.putLedger(ORDERS, Optional.empty());
        assertThat(cache.sharedNameLedgers(RIVAL, wanted)).isEmpty();
    }

    @Test
    void forgetsAResourceOnceNothingOfItIsLeft() {
        serve(cache, ORDERS, "id");
        cache.putDeclaration(ORDERS, Kind.SegmentPool, Optional.empty());
        assertThat(cache.lookUp("shop", "id")).isInstanceOf(Refusal.class);
        cache.putLedger(ORDERS, Optional.empty());
        assertThat(cache.resources()).isEmpty();
    }

    private static Declaration declaration(long createdAtMs, String... aliases) {
        CommonSettings common =
                new CommonSettings(List.of(), List.of(aliases), EncodingSettings.PLAIN, ClusterShare.WHOLE);
        PoolSettings pool = new PoolSettings(OptionalLong.of(1), 9, 1, 1, 1, 1_000, 0, Optional.empty(), common);
        return Declaration.of(Kind.SegmentPool, "uid", createdAtMs, new Declaration.Valid(pool));
    }
}
