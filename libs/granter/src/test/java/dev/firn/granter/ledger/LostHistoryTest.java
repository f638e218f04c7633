package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.testing.HookedStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.granter.testing.TestReplica;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/**
 * One story for each fine point of recovery. In each, pods draw before and after history is lost, and the cluster fails
 * the test if an ID repeats. The mutation tests show that it does once that point is dropped.
 */
class LostHistoryTest {
    private static final long MINUTE_MS = Durations.MINUTE_MS;
    private static final long SKEW_MS = SkewCheckedClock.MAX_SKEW_MS;
    private static final PoolSettings POOL = Specs.pool(1, Long.MAX_VALUE, 100);
    private static final PoolSettings DATED_POOL = Specs.pool(OptionalLong.empty(), Long.MAX_VALUE, 100);

    private final TestCluster cluster = new TestCluster();
    private final TestReplica slow = cluster.newReplica();

    @Test
    @Catches("is-stale-only-at-3-minutes")
    void aSnapshotOfThreeMinutesIsNoticed() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        cluster.pass(3 * MINUTE_MS);
        drawAll();
        cluster.restore(snapshot);
        assertRecovers();
    }

    @Test
    @Catches("beats-in-one-step")
    void aLateHeartbeatDoesNotMakeASnapshotLookCurrent() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        cluster.clock.advance(2 * MINUTE_MS);
        syncSlowlyAcross(() -> {
            cluster.pass(MINUTE_MS);
            drawAll();
            cluster.restore(snapshot);
        });
        assertRecovers();
    }

    @Test
    @Catches("recovers-in-one-write")
    void aLateRecoveryDoesNotMakeASnapshotLookCurrent() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        cluster.clock.advance(3 * MINUTE_MS);
        syncSlowlyAcross(() -> {
            cluster.pass(MINUTE_MS);
            drawAll();
            cluster.restore(snapshot);
        });
        assertRecovers();
    }

    @Test
    @Catches("recovers-from-old-doubt")
    void aLateRecoveryDoesNotMakeASnapshotInDoubtLookCurrent() {
        declare(POOL);
        Stored<Ledger> ledger = cluster.store.ledger(ORDERS).orElseThrow();
        cluster.store.updateLedger(ORDERS, ledger, ledger.value().withRecoveryCause(Ledger.RecoveryCause.Rewound));
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.clock.advance(3 * MINUTE_MS);
        syncSlowlyAcross(() -> {
            cluster.pass(MINUTE_MS);
            drawAll();
            cluster.restore(snapshot);
        });
        assertRecovers();
    }

    @Test
    @Catches("sends-range-unconfirmed")
    void aRangeWrittenOntoASnapshotIsNotSent() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        slow.store.beforeNext(HookedStore.Write.UpdateLedger, () -> {
            drawAll();
            cluster.pass(3 * MINUTE_MS);
            cluster.restore(snapshot);
        });
        drawAll(slow);
        assertRecovers();
    }

    @Test
    @Catches("sends-grant-unconfirmed")
    void aWindowWrittenOntoASnapshotIsNotSent() {
        declare(Specs.workers(1));
        TestPod earlier = cluster.newPod();
        earlier.next();
        earlier.stop();
        slow.store.beforeNext(HookedStore.Write.UpdateLease, () -> {
            MemoryStore.Snapshot snapshot = cluster.snapshot();
            cluster.pass(3 * MINUTE_MS);
            drawAll();
            cluster.restore(snapshot);
        });
        drawAll(slow);
        assertThat(cluster.recoveries).hasSize(1);
    }

    @Test
    @Catches("swaps-lease-by-version-alone")
    void aLateLeaseWriteDoesNotLandOnAVersionThatIsUsedAgain() {
        declare(Specs.workers(1));
        Holder holder = cluster.newHolder();
        slow.ask(holder, 0);
        slow.release(holder, 0);
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        slow.ask(holder, 0);
        slow.store.beforeNext(HookedStore.Write.UpdateLease, () -> {
            cluster.pass(3 * MINUTE_MS);
            cluster.restore(snapshot);
            cluster.pass(MINUTE_MS);
            assertThat(drawAll()).isPositive();
        });
        slow.release(holder, 0);
        assertRefused(Reason.NoFreeWorker, () -> cluster.newPod().take(10_000));
    }

    @Test
    @Catches("swaps-ledger-by-version-alone")
    void twoLateLedgerWritesDoNotChainOnAVersionThatIsUsedAgain() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        Stored<Ledger> old = snapshot.ledger().orElseThrow();
        Ledger firstLateWrite = old.value().withHeartbeatAtLeast(cluster.clock.wallMs() + 1);
        cluster.pass(HeartbeatPolicy.HEARTBEAT_DUE_MS);
        cluster.clock.advance(HeartbeatPolicy.HEARTBEAT_STEP_MS);
        syncSlowlyAcross(() -> {
            cluster.pass(3 * MINUTE_MS - HeartbeatPolicy.HEARTBEAT_DUE_MS - HeartbeatPolicy.HEARTBEAT_STEP_MS);
            drawAll();
            cluster.restore(snapshot);
            cluster.store.updateLedger(ORDERS, old, firstLateWrite);
        });
        assertRecovers();
    }

    @Test
    @Catches("recovers-without-margin")
    @Catches("dates-recovered-limit-now")
    void aSecondRestoreOfOneSnapshotCoversWhatTheFirstRecoveryAllowed() {
        MemoryStore.Snapshot snapshot = declare(POOL);
        cluster.pass(3 * MINUTE_MS);
        cluster.restore(snapshot);
        cluster.operator().clock.step(SKEW_MS);
        cluster.pass(MINUTE_MS);
        drawAll();
        cluster.restore(snapshot);
        cluster.operator().clock.step(-SKEW_MS);
        assertRecovers();
    }

    @Test
    @Catches("keeps-excess-credit")
    void aLateWriteThatDropsCreditDoesNotHideWhatAnEarlierRecoveryAllowed() {
        declare(POOL);
        // The snapshot falls between the write that gains excess credit and the one that drops it.
        Stored<Ledger> read = cluster.store.ledger(ORDERS).orElseThrow();
        RangeAllocation full = (RangeAllocation) read.value().allocation();
        cluster.store.updateLedger(
                ORDERS,
                read,
                read.value()
                        .withAllocation(
                                new RangeAllocation(POOL, 0, full.limit() + 300 * POOL.maxRate(), full.limitAtMs())));
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        slow.store.beforeNext(HookedStore.Write.UpdateLedger, () -> {
            cluster.clock.advance(3 * MINUTE_MS);
            cluster.pass(MINUTE_MS);
            drawAll();
            cluster.restore(snapshot);
        });
        slow.ask(cluster.newHolder(), 1);
        cluster.pass(2 * MINUTE_MS);
        assertRecovers();
    }

    @Test
    @Catches("starts-pool-without-margin")
    void aRebuiltPoolStartsAboveWhatAFasterClockAllowed() {
        declare(DATED_POOL);
        cluster.operator().clock.step(SKEW_MS);
        cluster.pass(MINUTE_MS);
        drawAll();
        cluster.store.deleteAll(ORDERS);
        cluster.startOperator();
        cluster.operator().clock.step(-SKEW_MS);
        declare(DATED_POOL);
        cluster.pass(MINUTE_MS);
        assertThat(drawAll()).isPositive();
    }

    @Test
    @Catches("lets-date-line-slow")
    void aPoolWithoutAStartKeepsItsDateLineWhenItsMaxRateIsLowered() {
        declare(DATED_POOL);
        cluster.pass(MINUTE_MS);
        drawAll();
        MemoryStore.Snapshot snapshot = declare(Specs.pool(OptionalLong.empty(), Long.MAX_VALUE, 50));
        cluster.pass(3 * MINUTE_MS);
        drawAll();
        cluster.restore(snapshot);
        cluster.pass(MINUTE_MS);
        drawAll();
        declare(DATED_POOL);
        assertRecovers();
    }

    @Test
    @Catches("fences-below-horizon")
    void theFenceCoversALeaseGrantedBeforeTheDurationWasShortened() {
        declare(Specs.workers(1));
        TestPod old = cluster.newPod();
        old.next();
        old.freeze();
        declare(Specs.generator(1, 10_000));
        cluster.store.deleteLease(ORDERS, 0);
        cluster.clock.advance(3 * MINUTE_MS);
        for (int minute = 0; minute < 10; minute++) {
            cluster.pass(MINUTE_MS);
            old.drain();
            drawAll();
        }
        assertThat(cluster.recoveries).hasSize(1);
    }

    @Test
    @Catches("ignores-orphan-leases")
    void aRemainingLeaseShowsThatAnotherWasLostWithTheLedger() {
        declare(Specs.workers(2));
        drawAll();
        drawAll();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.store.deleteLedger(ORDERS);
        cluster.store.deleteMark(ORDERS);
        cluster.store.deleteLease(ORDERS, 0);
        declare(Specs.workers(2));
        assertRefused(Reason.LedgerReplaced, () -> cluster.newPod().take(10_000));
    }

    @Test
    @Catches("trusts-copied-ledger")
    void aCopiedLedgerIsHeldEvenUnderAResourceFromGit() {
        Ledger copy = declare(POOL).ledger().orElseThrow().value();
        drawAll();
        cluster.store.deleteAll(ORDERS);
        cluster.store.createLedger(ORDERS, copy);
        declare(POOL);
        assertRefused(Reason.LedgerReplaced, cluster.newPod()::next);
    }

    @Test
    @Catches("forgets-credit-of-unused-pool")
    void aRateRaisedBeforeTheFirstGrantIsCoveredByASnapshotOfTheUnusedLedger() {
        declare(Specs.pool(1, Long.MAX_VALUE, 1));
        cluster.store.declare(ORDERS, POOL);
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.pass(3 * MINUTE_MS);
        drawAll();
        cluster.restore(snapshot);
        assertRecovers();
    }

    @Test
    @Catches("forgets-lease-of-restored-spec")
    void aLeaseShortenedWhileHeldDoesNotHideTheOneThatTheBackupDeclared() {
        TestPod earlier = restoreBackupAheadOfItsLedger(Specs.generator(1, 10_000), Specs.workers(1));
        for (int minute = 0; minute < 10; minute++) {
            cluster.pass(MINUTE_MS);
            earlier.drain();
            drawAll();
        }
        assertThat(cluster.recoveries).hasSize(1);
    }

    @Test
    @Catches("forgets-rate-of-restored-spec")
    void aRateLoweredWhileHeldDoesNotHideTheOneThatTheBackupDeclared() {
        restoreBackupAheadOfItsLedger(Specs.pool(1, Long.MAX_VALUE, 1), POOL).drain();
        assertRecovers();
    }

    /** The backup has the new spec and a ledger with the old. The old is back before recovery. Returns a pod from before. */
    private TestPod restoreBackupAheadOfItsLedger(Settings old, Settings edited) {
        Ledger copy = declare(old).ledger().orElseThrow().value();
        cluster.store.declare(ORDERS, edited);
        MemoryStore.Snapshot backup = cluster.snapshot();
        cluster.pass(MINUTE_MS);
        TestPod earlier = cluster.newPod();
        earlier.freeze();
        earlier.ask(cluster.operator());

        cluster.store.deleteAll(ORDERS);
        cluster.store.createLedger(ORDERS, copy);
        cluster.store.put(ORDERS, backup.declaration().orElseThrow(), cluster.clock.wallMs());
        cluster.pass(MINUTE_MS);
        declare(old);
        cluster.recover(OptionalLong.empty());
        return earlier;
    }

    private MemoryStore.Snapshot declare(Settings settings) {
        cluster.declare(settings);
        return cluster.snapshot();
    }

    /** The slow replica's next write lands after the story, and that replica is heard from no more. */
    private void syncSlowlyAcross(Runnable story) {
        slow.store.beforeNext(HookedStore.Write.UpdateLedger, () -> {
            story.run();
            slow.store.beforeNext(HookedStore.Write.UpdateLedger, () -> {
                throw new StoreException("the replica is gone", null);
            });
        });
        try {
            slow.sync();
        } catch (StoreException gone) {
            // It would have gone on to repair what its late write did.
        }
    }

    private void assertRecovers() {
        drawAll();
        cluster.pass(3 * MINUTE_MS);
        assertThat(drawAll()).isPositive();
        assertThat(cluster.recoveries).isNotEmpty();
    }

    private long drawAll() {
        return drawAll(cluster.operator());
    }

    /** A new pod takes one grant, and draws all that it can. */
    private long drawAll(TestReplica replica) {
        TestPod pod = cluster.newPod();
        pod.freeze();
        pod.ask(replica);
        return pod.drain();
    }
}
