package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Whatever outlives a loss of state may show it: a holder by its receipt, a replica by its marks, or another ledger. */
class RewindDetectionTest {
    private static final PoolSettings POOL = Specs.poolFrom(1);

    private final TestCluster cluster = new TestCluster();

    @Test
    void aHolderThatMeetsANewLedgerGetsThePoolHeldAndRepeatsNothing() {
        cluster.declare(POOL);
        TestPod first = cluster.newPod();
        first.take(1_000);
        cluster.newPod().take(50_000);

        cluster.store.deleteAll(ORDERS);
        cluster.declare(POOL);
        assertRefused(Reason.LedgerReplaced, () -> first.take(100_000));
        assertRefused(Reason.LedgerReplaced, cluster::drawOnce);

        cluster.recover(OptionalLong.empty());
        cluster.pass(Durations.MINUTE_MS);
        assertThat(first.take(100_000).first()).isGreaterThan(51_000);
    }

    @Test
    @Catches("takes-unexplained-ledger")
    void aHolderWithNoReceiptRefusesANewLedgerThatNothingExplains() {
        cluster.declare(POOL);
        TestPod pod = cluster.newPod();
        askOperatorWithoutReceipts(pod);
        pod.drain();
        cluster.newPod().take(50_000);

        cluster.store.deleteAll(ORDERS);
        cluster.declare(POOL);
        for (int attempt = 0; attempt < 10; attempt++) {
            cluster.clock.advance(5_000);
            askOperatorWithoutReceipts(pod);
            assertThat(pod.drain()).isZero();
        }
        assertRefused(Reason.GrantRejected, pod.allocator().status().problem().orElseThrow())
                .contains("Do not replace this pod");
    }

    @Test
    @Catches("ignores-receipts")
    void anIdleHolderShowsThatEtcdWasSwappedBeneathARunningLeader() {
        cluster.keepLeader();
        cluster.declare(POOL);
        cluster.newPod().next();
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        long last = cluster.drawOnce();
        cluster.pass(3 * Durations.MINUTE_MS);

        cluster.restore(snapshot);
        assertRefused(Reason.Recovering, cluster.ask());
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS + 15_000);
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    @Catches("grants-before-cut-off-holders")
    void aHolderThatWasCutOffThroughTheWaitIsHeardBeforeANewPodIsServed() {
        cluster.keepLeader();
        cluster.declare(POOL);
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.pass(3 * Durations.MINUTE_MS);
        TestPod cutOff = cluster.newPod();
        long last = cutOff.next();
        cutOff.freeze();

        cluster.restore(snapshot);
        cluster.pass(5 * Durations.MINUTE_MS);
        assertRefused(Reason.Recovering, cluster::drawOnce);
        cluster.pass(5_000);
        cutOff.exchange(0);
        cluster.pass(15_000);
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    @Catches("resumes-beside-rewound-ledger")
    void aSwapThatOneLedgerShowsIsBelievedOfThoseWhoseHoldersAreGone() {
        ResourceKey other = new ResourceKey("mail", "letters");
        Holder holder = new Holder(new Holder.Pod("mail", "web", "uid"), "0".repeat(32));
        cluster.keepLeader();
        cluster.declare(POOL);
        cluster.store.declare(other, POOL);
        cluster.operator().ledgers.sync(other);
        List<MemoryStore.Snapshot> snapshots = List.of(cluster.snapshot(), cluster.store.snapshot(other));
        cluster.pass(2 * Durations.MINUTE_MS);
        long last = cluster.drawOnce();
        RangeGrant grant = (RangeGrant) cluster.operator()
                .granter
                .handle(holder.pod(), new Request.Grant(other, holder.token(), OptionalInt.empty(), 1, 0))
                .join();
        cluster.pass(Durations.MINUTE_MS);

        snapshots.forEach(cluster::restore);
        cluster.operator()
                .granter
                .handle(
                        holder.pod(),
                        new Request.CheckIn(
                                other, holder.token(), grant.notice().receipt()))
                .join();
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS + 15_000);
        cluster.operator()
                .granter
                .handle(holder.pod(), new Request.CheckIn(other, holder.token(), ""))
                .join();
        cluster.pass(15_000);
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    void aHolderShowsHowFarARaisedStartReachedThoughTheRestoreUndidIt() {
        cluster.declare(POOL);
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.declare(Specs.poolFrom(5_000_000_000L));
        cluster.newPod().next();
        long last = cluster.drawOnce();

        cluster.restore(snapshot);
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS);
        cluster.recover(OptionalLong.empty());
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    @Catches("forgets-across-restart")
    void aReplicaKeepsWhatItSawAcrossItsOwnRestart() {
        cluster.declare(POOL);
        MemoryStore.Snapshot young = cluster.snapshot();
        long last = cluster.drawOnce();

        cluster.store.restore(young, true);
        cluster.restartOperator();
        assertThat(cluster.drawOnce()).isGreaterThan(last);
    }

    @Test
    @Catches(value = "trusts-unsigned-receipt", failure = "after a forged receipt")
    void aPodCannotMakeUpAReceiptOrShowAnotherResources() {
        ResourceKey other = new ResourceKey("shop", "other");
        cluster.store.declare(other, Specs.poolFrom(9_000_000));
        cluster.declare(POOL);
        Holder holder = cluster.newHolder();
        String own = ((RangeGrant) cluster.ask()).notice().receipt();
        Reply elsewhere = cluster.operator()
                .granter
                .handle(holder.pod(), new Request.Grant(other, holder.token(), OptionalInt.empty(), 1, 0))
                .join();
        Ledger before = cluster.ledger();

        for (String forged : List.of(
                own.replace("reached=", "reached=9"),
                ((RangeGrant) elsewhere).notice().receipt(),
                "x")) {
            assertThat(cluster.operator()
                            .granter
                            .handle(holder.pod(), new Request.CheckIn(ORDERS, holder.token(), forged))
                            .join())
                    .isInstanceOf(Reply.CheckedIn.class);
            assertThat(cluster.ledger()).as("the ledger after a forged receipt").isEqualTo(before);
        }
    }

    @Test
    @Catches("starts-generator-unfenced")
    void aGeneratorThatARestoreTookAwayIsFencedWhenAnotherLedgerShowsThatRestore() {
        ResourceKey other = new ResourceKey("mail", "letters");
        cluster.store.declare(other, PoolSettings.DEFAULT);
        cluster.operator().ledgers.sync(other);
        MemoryStore.Snapshot withoutOrders = cluster.snapshot();
        cluster.declare(Specs.workers(1));
        cluster.pass(3 * Durations.MINUTE_MS);
        TestPod old = cluster.newPod();
        old.next();
        old.freeze();

        cluster.restore(withoutOrders);
        cluster.declare(Specs.workers(1));
        cluster.pass(Durations.MINUTE_MS);
        old.take(10_000);
        assertThat(cluster.newPod().take(10_000).first()).isGreaterThan(old.next());
    }

    @Test
    void anAbandonedBlankLedgerFencesNoNewGenerator() {
        Allocation unused = new WorkerAllocation(GeneratorSettings.DEFAULT, 0, 0, Set.of());
        cluster.store.createLedger(
                new ResourceKey("mail", "letters"),
                new Ledger(
                        "",
                        false,
                        false,
                        cluster.clock.wallMs(),
                        Ledger.RecoveryCause.None,
                        Optional.empty(),
                        unused,
                        LedgerNotes.NONE));
        cluster.clock.advance(Durations.HOUR_MS);

        cluster.declare(GeneratorSettings.DEFAULT);
        assertThat(cluster.ledger().allocation().lowWaterMark()).isEqualTo(cluster.clock.wallMs());
    }

    /** As an operator answers after a rollback. */
    private static void askOperatorWithoutReceipts(TestPod pod) {
        IdAllocator.Exchange exchange = pod.allocator().poll(1_000).orElseThrow();
        pod.allocator().accept(exchange, ((RangeGrant) pod.send(exchange.request())).with(LedgerNotice.NONE));
    }
}
