package dev.firn.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.GeneratorSettings;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HeartbeatPlanTest {
    private static final long BEAT_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

    @Test
    void waitsUntilTheHeartbeatIsDueAndItsJitterHasPassed() {
        Ledger ledger = ledger(true);
        assertThat(HeartbeatPlan.of(ledger, true, BEAT_MS, 2_000))
                .isEqualTo(new HeartbeatPlan(HeartbeatPlan.Action.Wait, 27_000));
        assertThat(HeartbeatPlan.of(ledger, true, BEAT_MS + 26_999, 2_000))
                .isEqualTo(new HeartbeatPlan(HeartbeatPlan.Action.Wait, 1));
        assertThat(HeartbeatPlan.of(ledger, true, BEAT_MS + 27_000, 2_000).action())
                .isEqualTo(HeartbeatPlan.Action.Beat);
    }

    @Test
    void aDeletedResourcesLedgerIsSyncedOnceAndThenKeepsItsHeartbeat() {
        assertThat(HeartbeatPlan.of(ledger(true), false, BEAT_MS, 0).action()).isEqualTo(HeartbeatPlan.Action.Sync);
        assertThat(HeartbeatPlan.of(ledger(false), false, BEAT_MS, 0).action()).isEqualTo(HeartbeatPlan.Action.Wait);
        assertThat(HeartbeatPlan.of(ledger(false), false, BEAT_MS + 25_000, 0).action())
                .isEqualTo(HeartbeatPlan.Action.Beat);
    }

    @Test
    void aLedgerFromTheFutureIsSyncedAtOnce() {
        assertThat(HeartbeatPlan.of(ledger(true), true, BEAT_MS - 60_000, 0).action())
                .isEqualTo(HeartbeatPlan.Action.Sync);
    }

    private static Ledger ledger(boolean declared) {
        WorkerAllocation workers = new WorkerAllocation(GeneratorSettings.DEFAULT, BEAT_MS, 0, Set.of());
        return new Ledger(
                "uid", declared, true, BEAT_MS, Ledger.RecoveryCause.None, Optional.empty(), workers, LedgerNotes.NONE);
    }
}
