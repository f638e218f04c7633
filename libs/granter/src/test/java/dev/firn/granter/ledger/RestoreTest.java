package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RestoreTest {
    private static final long THREE_MINUTES_MS = 3 * Durations.MINUTE_MS;

    private final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @MethodSource("dev.firn.granter.ledger.HeldStateTest#everyKind")
    void afterARestoreIdsContinueAboveTheLostHistoryUnasked(Settings settings) {
        cluster.declare(settings);
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.pass(THREE_MINUTES_MS);
        TestPod pod = cluster.newPod();
        long last = pod.take(100_000).last();
        pod.freeze();

        cluster.restore(snapshot);
        cluster.pass(Durations.MINUTE_MS);
        assertThat(cluster.recoveries).hasSize(1);
        cluster.declare(settings instanceof GeneratorSettings ? Specs.workers(2) : settings);
        assertThat(cluster.newPod().next()).isGreaterThan(last);
    }

    @Test
    void aGeneratorGrantsNothingBelowItsFence() {
        cluster.declare(Specs.workers(1));
        Holder holder = cluster.newHolder();
        cluster.operator().ask(holder, 0);
        cluster.clock.advance(THREE_MINUTES_MS);
        long fenceMs = cluster.clock.wallMs() + 10 * Durations.MINUTE_MS + 10_000;

        assertRefused(Reason.Recovering, cluster.operator().ask(holder, 0)).contains("11 s");
        cluster.pass(11_000);
        assertThat(((WorkerGrant) cluster.operator().ask(holder, 0)).window())
                .isEqualTo(new Window(0, fenceMs, fenceMs + 1_000));
    }

    @Test
    @Catches("forgets-what-it-saw")
    void aReplicaThatOutlivesARestoreNoticesEvenAYoungSnapshot() {
        cluster.declare(Specs.poolFrom(1));
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        long last = cluster.newPod().next();
        cluster.store.restore(snapshot, true);
        assertThat(cluster.newPod().next()).isGreaterThan(last);
        assertThat(cluster.recoveries).hasSize(1);
    }

    @Test
    void anOutageOfUnderTwoMinutesNeedsNoRecovery() {
        cluster.declare(Specs.poolFrom(1));
        cluster.clock.advance(HeartbeatPolicy.STALE_AFTER_MS);
        assertThat(cluster.newPod().next()).isEqualTo(1);
        assertThat(cluster.recoveries).isEmpty();
    }

    @Test
    void aLocalStoreNeedsNoRecoveryAfterAnyPause() {
        TestCluster local = new TestCluster(HeartbeatPolicy.LOCAL);
        local.declare(Specs.poolFrom(1));
        local.clock.advance(1_000 * Durations.HOUR_MS);
        assertThat(local.newPod().next()).isEqualTo(1);
    }

    @Test
    void anOutageJustAfterMaxRateIsLoweredDoesNotStallThePool() {
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 1_000_000));
        long first = cluster.newPod().next();
        cluster.declare(Specs.pool(1, Long.MAX_VALUE, 100));
        cluster.clock.advance(THREE_MINUTES_MS);
        assertThat(cluster.newPod().next()).isGreaterThan(first);
    }
}
