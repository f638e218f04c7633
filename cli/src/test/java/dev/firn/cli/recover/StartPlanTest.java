package dev.firn.cli.recover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StartPlanTest {
    private static final ResourceKey TICKETS = new ResourceKey("shop", "tickets");
    private static final PoolSettings POOL = Specs.pool(1, 1_000, 10);
    private static final Ledger SERVING = new Ledger(
            "uid",
            true,
            true,
            0,
            Ledger.RecoveryCause.None,
            Optional.empty(),
            new RangeAllocation(POOL, 0, 0, 0),
            LedgerNotes.NONE);
    private static final Ledger WAITING =
            SERVING.withDeclaration(false, Optional.empty()).withNotes(LedgerNotes.NONE.withUnconfirmed(true));

    @Test
    void confirmsOnlyAPoolThatWaitsUnlessItIsToGoHigher() {
        assertThat(StartPlan.of(TICKETS, POOL, WAITING, OptionalLong.empty()))
                .isEqualTo(new StartPlan.Confirm(OptionalLong.empty()));
        assertThat(StartPlan.of(TICKETS, POOL, SERVING, OptionalLong.of(7)))
                .isEqualTo(new StartPlan.Confirm(OptionalLong.of(7)));
        assertThat(StartPlan.of(TICKETS, POOL, SERVING, OptionalLong.empty())).isInstanceOf(StartPlan.Nothing.class);
        assertThat(StartPlan.of(TICKETS, PoolSettings.DEFAULT, SERVING, OptionalLong.empty()))
                .isInstanceOf(StartPlan.Nothing.class);
    }

    @Test
    void sendsALostLedgerToRecover() {
        assertThatThrownBy(() -> StartPlan.of(
                        TICKETS, POOL, WAITING.withRecoveryCause(Ledger.RecoveryCause.Replaced), OptionalLong.empty()))
                .hasMessageContaining("firn recover tickets -n shop");
    }

    @Test
    void refusesAnIdThatThePoolCannotPass() {
        assertThatThrownBy(() -> StartPlan.of(TICKETS, POOL, WAITING, OptionalLong.of(1_000)))
                .hasMessageContaining("ends at 1000");
        assertThatThrownBy(() -> StartPlan.of(TICKETS, PoolSettings.DEFAULT, SERVING, OptionalLong.of(7)))
                .hasMessageContaining("--above is only for");
    }
}
