package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.Stored;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A ledger is lost after its spec has changed. */
class WidestMarkTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    @Catches(value = "recovers-below-mark", failure = "to be greater than")
    void aLoweredStartDoesNotLowerTheRecovery() {
        cluster.declare(Specs.pool(5_000_000_000_000L, Long.MAX_VALUE, 100));
        long last = cluster.drawOnce();
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 100));
        cluster.store.deleteLedger(ORDERS);

        cluster.operator().sync();
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    @Catches("ignores-mark-annotation")
    @Catches("never-widens-mark")
    void aLoweredRateDoesNotLowerTheRecoveryThoughOnlyTheResourceIsLeft() {
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 100));
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 1_000_000));
        cluster.pass(Durations.MINUTE_MS);
        TestPod pod = cluster.newPod();
        long last = pod.take(50_000_000).last();
        pod.stop();
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 1));
        cluster.store.deleteLedger(ORDERS);
        cluster.store.deleteMark(ORDERS);

        cluster.operator().sync();
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    void aShortenedLeaseDoesNotShortenTheFence() {
        cluster.declare(Specs.generator(1, Durations.HOUR_MS));
        long ceilingMs = ((WorkerGrant) cluster.ask()).window().ceilingMs();
        deleteCrds();
        cluster.store.deleteLease(ORDERS, 0);

        cluster.declare(Specs.generator(1, 10_000));
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.ledger().allocation().lowWaterMark()).isGreaterThanOrEqualTo(ceilingMs);
    }

    @Test
    @Catches(value = "recovers-under-changed-setting", failure = "FrozenSettingChanged")
    void aLayoutChangedWhileTheCrdsWereGoneIsRefusedUntilItIsChangedBack() {
        cluster.declare(GeneratorSettings.DEFAULT);
        cluster.drawOnce();
        deleteCrds();

        cluster.declare(
                Specs.generator(new Layout(Layout.DEFAULT.epochMs() + 1_000, 1, 41, 10, 12, Layout.DEFAULT.order())));
        assertRefused(Reason.FrozenSettingChanged, cluster.ask()).contains("spec.layout.epoch");
        cluster.declare(GeneratorSettings.DEFAULT);
        assertRefused(Reason.LedgerReplaced, cluster.ask());
    }

    @ParameterizedTest
    @CsvSource({"0,6,false", "6,0,false", "6,5,false", "0,6,true", "6,0,true", "6,5,true"})
    void shardBitsAreFrozenByTheLedgerAndByTheMark(int was, int is, boolean losesLedger) {
        IntFunction<GeneratorSettings> withShardBits = bits ->
                Specs.generator(new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 6, bits, Layout.DEFAULT.order()));
        cluster.declare(withShardBits.apply(was));
        cluster.drawOnce();
        if (losesLedger) {
            deleteCrds();
        }

        cluster.declare(withShardBits.apply(is));
        cluster.operator().sync();
        assertThat(
                        losesLedger
                                ? ((Refusal) cluster.ask()).detail()
                                : cluster.ledger().conflict().orElseThrow())
                .contains("spec.layout.shardBits is");
    }

    @Test
    void grantsAndHeartbeatsDoNotRewriteTheMark() {
        cluster.declare(Specs.poolFrom(1));
        MemoryStore.Snapshot before = cluster.snapshot();
        TestPod pod = cluster.newPod();
        for (int minute = 0; minute < 30; minute++) {
            pod.take(100_000);
            cluster.pass(Durations.MINUTE_MS);
        }
        assertThat(cluster.snapshot().mark()).isPresent().isEqualTo(before.mark());
        assertThat(cluster.snapshot().declaration()).isEqualTo(before.declaration());
    }

    @Test
    void aReplicaWithAnOutdatedLedgerLeavesALaterMarkAlone() {
        cluster.declare(GeneratorSettings.DEFAULT);
        cluster.drawOnce();
        Stored<Ledger> outdated = cluster.store.ledger(ORDERS).orElseThrow();
        cluster.pass(Durations.MINUTE_MS);
        cluster.declare(Specs.in(new ClusterShare(0, 2, true), GeneratorSettings.DEFAULT));

        Optional<Mark> later = cluster.store.mark(ORDERS).flatMap(Stored::value);
        assertThat(later.orElseThrow().frozenSettings()).containsEntry("cluster.count", "2");
        assertThat(new WidestMarkPolicy(
                                outdated.uid(),
                                outdated.value(),
                                outdated.value(),
                                cluster.clock.wallMs(),
                                HeartbeatPolicy.CLUSTER)
                        .replacing(later))
                .isEmpty();
    }

    /** An operator that writes no marks leaves only the stamp. */
    @Test
    @Catches("recovers-lost-ledger-as-new")
    @Catches("ignores-stamp")
    void aStampAloneShowsThatALedgerWasLost() {
        cluster.declare(Specs.poolFrom(1));
        for (int minute = 0; minute < 2; minute++) {
            cluster.pass(Durations.MINUTE_MS);
            TestPod greedy = cluster.newPod();
            greedy.freeze();
            greedy.ask(cluster.operator());
            greedy.drain();
        }
        Declaration marked = cluster.store.read(ORDERS).get(0);
        cluster.store.deleteAll(ORDERS);
        cluster.store.put(ORDERS, marked.withStamp(marked.stamp().orElseThrow(), Optional.empty()), 0);

        assertRefused(Reason.LedgerReplaced, cluster::drawOnce);
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(36_000_000);
    }

    private void deleteCrds() {
        cluster.store.deleteDeclaration(ORDERS);
        cluster.store.deleteLedger(ORDERS);
    }
}
