package dev.firn.cli.recover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecoveryPlanTest {
    private static final ResourceKey TICKETS = new ResourceKey("shop", "tickets");
    private static final long NOW_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

    /** The limit of 5,000 is 100 s old, and the clocks' margin is 10 s more, at 10 IDs a second. */
    private static final long SAFE_FLOOR = 5_000 + 110 * 10;

    @Test
    void suggestsTheSafeFloorAndLeavesItToTheOperator() {
        RecoveryPlan plan = pool(1_000_000, null, false);
        assertThat(plan.describe()).contains("The safe floor is " + SAFE_FLOOR, "moves from 2000 to " + SAFE_FLOOR);
        assertThat(plan.request(NOW_MS)).isEqualTo(new RecoveryRequest("uid", NOW_MS, OptionalLong.empty()));
        assertThat(plan.spendsThePool()).isFalse();
    }

    @Test
    void showsTheCostAndTheCheaperChoiceWhereTheSafeFloorSkipsMuch() {
        RecoveryPlan costly = pool(17_000, null, false);
        assertThat(costly.isCostly()).isTrue();
        assertThat(costly.describe())
                .contains("skips 4,100 IDs, 27% of those left", "firn recover tickets -n shop --force --floor ID");

        assertThat(pool(1_000_000, null, false).isCostly()).isFalse();
        assertThat(pool(17_000, "2500", true).isCostly()).isFalse();
    }

    @Test
    void takesAFloorBelowTheSafeOneOnlyByForce() {
        assertThat(pool(1_000_000, "" + SAFE_FLOOR, false).chosenFloor()).hasValue(SAFE_FLOOR);
        assertThatThrownBy(() -> pool(1_000_000, "" + (SAFE_FLOOR - 1), false)).hasMessageContaining("--force");
        assertThat(pool(1_000_000, "2000", true).chosenFloor()).hasValue(2_000);
    }

    @Test
    void neverLowersTheCounter() {
        assertThatThrownBy(() -> pool(1_000_000, "1999", true)).hasMessageContaining("already at 2000");
    }

    @Test
    void knowsWhenTheSafeFloorWouldSpendThePool() {
        assertThat(pool(SAFE_FLOOR, null, false).spendsThePool()).isTrue();
    }

    @Test
    void takesATimeForAGeneratorAndOnlyRaises() {
        assertThat(generator("2026-06-01T00:00:00Z").describe()).endsWith("New grants start at 2027-01-01T00:10:10Z.");
        assertThat(generator("2027-01-01T01:30:00+01:00").describe())
                .endsWith("New grants start at 2027-01-01T00:30:00Z.");
        assertThatThrownBy(() -> generator("2037-01-01T00:00:00Z")).hasMessageContaining("no lease can reach past");
        assertThatThrownBy(() -> generator("12345")).hasMessageContaining("give a time with its zone");
    }

    private static RecoveryPlan pool(long max, String floor, boolean force) {
        PoolSettings settings = new PoolSettings(
                OptionalLong.of(1), max, 10, 1, 100, 1_000, 0, Optional.empty(), CommonSettings.DEFAULT);
        return plan(new RangeAllocation(settings, 2_000, 5_000, NOW_MS - 100_000), floor, force);
    }

    private static RecoveryPlan generator(String floor) {
        return plan(new WorkerAllocation(GeneratorSettings.DEFAULT, NOW_MS, 0, Set.of()), floor, false);
    }

    private static RecoveryPlan plan(Allocation allocation, String floor, boolean force) {
        Ledger ledger = new Ledger(
                "uid",
                true,
                true,
                NOW_MS,
                Ledger.RecoveryCause.Replaced,
                Optional.empty(),
                allocation,
                LedgerNotes.NONE);
        return RecoveryPlan.of(
                TICKETS,
                new Stored<>("uid", "1", ledger),
                Optional.of(new Declaration.Valid(allocation.settings())),
                Optional.ofNullable(floor),
                force,
                NOW_MS);
    }
}
