package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.testing.HookedStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.granter.testing.TestReplica;
import dev.firn.model.Bindings;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HeldStateTest {
    private final TestCluster cluster = new TestCluster();

    static List<Settings> everyKind() {
        return List.of(Specs.workers(1), Specs.poolFrom(1), PoolSettings.DEFAULT);
    }

    @Test
    void anUnknownResourceIsRefusedAndGetsNoLedger() {
        assertRefused(Reason.UnknownResource, cluster.ask()).contains("orders", Bindings.ANNOTATION);
        assertThat(cluster.store.ledger(ORDERS)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void aDeletedResourceStopsGrantingAndContinuesAboveWhenReapplied(Settings settings) {
        long last = declareAndDraw(settings);
        cluster.store.deleteDeclaration(ORDERS);
        cluster.pass(10 * Durations.MINUTE_MS);
        assertRefused(Reason.UnknownResource, cluster.ask());

        cluster.declare(settings);
        assertThat(cluster.newPod().next()).isGreaterThan(last);
        assertThat(cluster.recoveries).isEmpty();
    }

    @Test
    void aChangedLayoutIsHeldUntilItIsChangedBack() {
        declareAndDraw(GeneratorSettings.DEFAULT);
        cluster.declare(Specs.generator(new Layout(Layout.DEFAULT.epochMs(), 1, 41, 9, 12, Layout.DEFAULT.order())));
        assertRefused(Reason.FrozenSettingChanged, cluster.ask()).contains("spec.layout.workerBits is 9, but was 10");
        cluster.declare(GeneratorSettings.DEFAULT);
        assertThat(cluster.ask()).isInstanceOf(WorkerGrant.class);
    }

    @Test
    @Catches("adopts-changed-layout")
    void aLaterEpochCannotBringUsedTicksRoundAgain() {
        cluster.declare(Specs.generator(new Layout(0, 1, 41, 0, 12, Layout.Order.WorkerSequence)));
        TestPod pod = cluster.newPod();
        pod.take(10_000);
        pod.stop();
        cluster.pass(1_000);
        cluster.declare(Specs.generator(new Layout(1_000, 1, 41, 0, 12, Layout.Order.WorkerSequence)));
        assertRefused(Reason.FrozenSettingChanged, () -> cluster.newPod().take(10_000))
                .contains("spec.layout.epoch");
    }

    @Test
    void aPoolCannotChangeItsKindGainAStartOrSlowItsDateLine() {
        declareAndDraw(PoolSettings.DEFAULT);
        Map.of(
                        "kind", GeneratorSettings.DEFAULT,
                        "spec.start", Specs.poolFrom(1),
                        "spec.maxRate", Specs.pool(OptionalLong.empty(), Long.MAX_VALUE, 999_999))
                .forEach((field, changed) -> {
                    cluster.declare(changed);
                    assertRefused(Reason.FrozenSettingChanged, cluster.ask()).contains(field);
                });
    }

    @Test
    void nothingIsFrozenBeforeTheFirstGrant() {
        cluster.declare(GeneratorSettings.DEFAULT);
        assertThat(declareAndDraw(Specs.poolFrom(7))).isEqualTo(7);
    }

    @Test
    void anInvalidEditLeavesTheLastGoodSettingsServing() {
        declareAndDraw(Specs.poolFrom(1));
        cluster.store.declare(ORDERS, Kind.SegmentPool, new Declaration.Invalid(Reason.InvalidSpec.because("bad")), 0);
        assertThat(cluster.operator().sync().specProblem().map(Refusal::detail)).contains("bad");
        assertThat(cluster.ask()).isInstanceOf(RangeGrant.class);
    }

    @Test
    void aSpentLayoutAFutureEpochAndAPassedMaxAreRefusedWhenApplied() {
        Layout.Order order = Layout.Order.WorkerSequence;
        Map.of(
                        "spec.layout ran out", Specs.generator(new Layout(0, 1_000, 23, 10, 12, order)),
                        "in the future", Specs.generator(new Layout(FakeClock.START_MS + 1, 1, 41, 10, 12, order)),
                        "set spec.start", Specs.pool(OptionalLong.empty(), 1_000_000, 1_000))
                .forEach((problem, settings) -> {
                    cluster.declare(settings);
                    assertRefused(Reason.InvalidSpec, cluster.ask()).contains(problem);
                });
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void aDeletedLedgerIsHeldUntilSomeoneAsksForRecovery(Settings settings) {
        long last = declareAndDraw(settings);
        cluster.store.deleteLedger(ORDERS);
        assertHeldThenRecoversAbove(last);
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void aCopyFromABackupIsHeldUntilSomeoneAsksForRecovery(Settings settings) {
        cluster.declare(settings);
        MemoryStore.Snapshot backup = cluster.snapshot();
        long last = declareAndDraw(settings);
        cluster.store.deleteAll(ORDERS);
        cluster.store.createLedger(ORDERS, backup.ledger().orElseThrow().value());
        cluster.store.declare(ORDERS, settings);
        assertHeldThenRecoversAbove(last);
    }

    @Test
    void leasesWithoutALedgerShowThatOneWasLostAndHowFarItReached() {
        cluster.declare(Specs.generator(1, Durations.HOUR_MS));
        long ceilingMs = ((WorkerGrant) cluster.ask()).window().ceilingMs();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.store.deleteLedger(ORDERS);
        cluster.store.deleteMark(ORDERS);

        cluster.declare(Specs.generator(1, 10_000));
        assertRefused(Reason.LedgerReplaced, cluster.ask());
        cluster.recover(OptionalLong.empty());
        assertThat(((WorkerAllocation) cluster.ledger().allocation()).fenceMs()).isEqualTo(ceilingMs);
    }

    @Test
    void aLedgerCreatedLateInPlaceOfADeletedOneIsHeld() {
        cluster.store.declare(ORDERS, Specs.workers(1));
        TestReplica slow = cluster.newReplica();
        slow.store.beforeNext(HookedStore.Write.CreateLedger, () -> {
            cluster.newPod().next();
            cluster.store.deleteLedger(ORDERS);
            cluster.store.deleteDeclaration(ORDERS);
            cluster.store.declare(ORDERS, Specs.workers(1));
        });
        assertRefused(Reason.LedgerReplaced, slow.ask(cluster.newHolder(), 1));
    }

    @Test
    @Catches(value = "spends-pool-unasked", failure = "RecoveryTooCostly")
    void aRecoveryThatWouldSpendMuchOfAPoolWaitsForAChosenFloor() {
        declareAndDraw(Specs.pool(1, 1_000_000, 100));
        cluster.clock.advance(3 * Durations.MINUTE_MS);
        assertRefused(Reason.RecoveryTooCostly, cluster.ask()).contains("firn recover orders -n shop");

        assertThat(cluster.recover(OptionalLong.of(999)).refusal())
                .as("below the counter")
                .isPresent();
        assertThat(cluster.recover(OptionalLong.of(5_000)).refusal()).isEmpty();
        assertThat(cluster.newPod().next()).isEqualTo(5_001);
    }

    @Test
    void aRequestForAnotherLedgerOrWithAnOldFloorIsDismissed() {
        declareAndDraw(Specs.poolFrom(1));
        cluster.store.deleteLedger(ORDERS);
        String uid = cluster.operator().sync().ledger().orElseThrow().uid();
        long nowMs = cluster.clock.wallMs();
        for (RecoveryRequest request : List.of(
                new RecoveryRequest("another", nowMs, OptionalLong.empty()),
                new RecoveryRequest(uid, nowMs - 3 * Durations.MINUTE_MS, OptionalLong.of(5_000)))) {
            cluster.store.requestRecovery(ORDERS, request);
            assertRefused(Reason.LedgerReplaced, cluster.ask());
            assertThat(cluster.store.read(ORDERS).get(0).requests().recovery()).isEmpty();
        }
    }

    private void assertHeldThenRecoversAbove(long last) {
        cluster.pass(Durations.MINUTE_MS);
        assertRefused(Reason.LedgerReplaced, cluster.ask()).contains("firn recover orders -n shop");
        assertThat(cluster.recover(OptionalLong.empty()).refusal()).isEmpty();
        cluster.pass(Durations.MINUTE_MS);
        assertThat(cluster.newPod().next()).isGreaterThan(last);
        assertThat(cluster.recoveries).hasSize(1);
    }

    private long declareAndDraw(Settings settings) {
        cluster.declare(settings);
        return cluster.drawOnce();
    }
}
