package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StartConfirmationTest {
    private static final PoolSettings POOL = Specs.poolFrom(1);

    private final TestCluster cluster = new TestCluster();

    StartConfirmationTest() {
        cluster.store.confirmsNewPools = true;
    }

    @Test
    @Catches("starts-unconfirmed")
    void aPoolRebuiltFromGitWaitsAndThenGoesOnAboveWhatItIsTold() {
        cluster.declare(POOL);
        cluster.start(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isEqualTo(1);

        cluster.store.deleteAll(ORDERS);
        cluster.declare(POOL);
        assertRefused(Reason.StartUnconfirmed, cluster::drawOnce)
                .contains("would begin at 1", "firn start orders -n shop", "--above");
        cluster.start(OptionalLong.of(41));
        assertThat(cluster.drawOnce()).isEqualTo(42);
    }

    @Test
    @Catches("takes-copied-confirmation")
    void aConfirmationCopiedFromAnotherClusterConfirmsNothing() {
        cluster.declare(POOL);
        cluster.store.confirmStart(ORDERS, OptionalLong.empty());
        Declaration inGit = cluster.store.read(ORDERS).get(0);
        cluster.drawOnce();

        cluster.store.deleteAll(ORDERS);
        cluster.store.put(
                ORDERS,
                Declaration.of(inGit.kind(), "", 0, inGit.spec()).withRequests(inGit.requests()),
                cluster.clock.wallMs());
        assertRefused(Reason.StartUnconfirmed, cluster::drawOnce);
    }

    @Test
    @Catches("takes-restored-confirmation")
    void aConfirmationInASnapshotDoesNotStartThePoolASecondTime() {
        cluster.store.declare(ORDERS, new Declaration.Valid(POOL), cluster.clock.wallMs());
        cluster.store.confirmStart(ORDERS, OptionalLong.empty());
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        assertThat(cluster.drawOnce()).isEqualTo(1);
        cluster.pass(3 * Durations.MINUTE_MS);

        cluster.restore(snapshot);
        assertRefused(Reason.StartUnconfirmed, cluster::drawOnce);
    }

    @Test
    @Catches("forgets-pending-skip")
    void aRestoreToJustBeforeAConfirmedSkipCoversWhatFollowedTheSkip() {
        cluster.declare(POOL);
        cluster.store.confirmStart(ORDERS, OptionalLong.of(5_000_000_000L));
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        long first = cluster.drawOnce();
        cluster.pass(3 * Durations.MINUTE_MS);

        cluster.restore(snapshot);
        cluster.recover(OptionalLong.empty());
        cluster.start(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(first);
    }

    @Test
    void loweringTheStartOfAnUnusedPoolNeedsAnotherConfirmation() {
        cluster.declare(Specs.poolFrom(1_000));
        cluster.start(OptionalLong.empty());
        assertThat(cluster.declare(Specs.poolFrom(2_000)).refusal()).isEmpty();
        cluster.declare(POOL);
        assertRefused(Reason.StartUnconfirmed, cluster.ask());
    }

    @Test
    void aConfirmationDoesNotStartAPoolWhoseMarkShowsAnEarlierLife() {
        cluster.declare(POOL);
        cluster.start(OptionalLong.empty());
        long last = cluster.drawOnce();

        cluster.store.deleteDeclaration(ORDERS);
        cluster.store.deleteLedger(ORDERS);
        cluster.declare(POOL);
        cluster.start(OptionalLong.empty());
        assertRefused(Reason.LedgerReplaced, cluster::drawOnce).contains("firn recover orders -n shop");
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    void aPoolWithoutAStartAndAGeneratorNeedNone() {
        assertThat(cluster.declare(PoolSettings.DEFAULT).refusal()).isEmpty();
        assertThat(cluster.declare(GeneratorSettings.DEFAULT).refusal()).isEmpty();
    }
}
