package dev.firn.simulation.scenario;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeClockTest {
    private static final long TEN_YEARS_MS = 10 * 365 * 24 * Durations.HOUR_MS;

    private TestCluster cluster;
    private TestPod pod;

    @ParameterizedTest
    @ValueSource(longs = {16, 1_000, 3_600_000})
    void byDefaultIdsKeepRisingThroughARollbackWithNoErrorOrPause(long stepMs) {
        long last = start(ClockSettings.DEFAULT);
        pod.clock.step(-stepMs);
        for (int ms = 0; ms < 2_000; ms++) {
            DrawResult.Run run = (DrawResult.Run) pod.draw(500);
            assertThat(run.first()).isGreaterThan(last);
            last = run.last();
            cluster.clock.advance(1);
        }
        assertThat(pod.snowflakes().rollbacks()).isEqualTo(1);
        assertThat(pod.snowflakes().leadMs()).as("it has converged").isZero();
    }

    @Test
    void waitSitsOutASmallRollbackAndRefusesALargeOne() {
        long first = start(policy(ClockSettings.OnRollback.Wait));
        pod.clock.step(-100);
        assertThat(pod.draw(1))
                .isInstanceOfSatisfying(
                        DrawResult.Wait.class, wait -> assertThat(wait.forMs()).isEqualTo(100));
        assertThat(pod.next()).isGreaterThan(first);

        pod.clock.step(-101);
        assertRefused(Reason.ClockRolledBack, pod::next).contains("101 ms");
    }

    @Test
    void rejectRefusesUntilTheClockHasCaughtUpAndARefusalChangesNothing() {
        long first = start(policy(ClockSettings.OnRollback.Reject));
        pod.clock.step(-1);
        assertRefused(Reason.ClockRolledBack, pod::next).contains("clock.onRollback");
        cluster.clock.advance(1);
        assertThat(pod.next()).isEqualTo(first + 1);
    }

    @Test
    void rejectRemembersTheTimeAcrossARestart() {
        start(policy(ClockSettings.OnRollback.Reject));
        pod.clock.step(-1_000);
        pod.restart();
        assertRefused(Reason.ClockRolledBack, pod::next);
    }

    @Test
    void aForwardJumpThatTheOperatorDoesNotConfirmIsIgnored() {
        start(policy(ClockSettings.OnRollback.Reject));
        pod.clock.step(TEN_YEARS_MS);
        cluster.pass(5_000);
        assertThat(stampMs(pod.next())).isEqualTo(cluster.clock.wallMs());
        assertThat(pod.snowflakes().followsNode()).isFalse();

        pod.clock.step(-TEN_YEARS_MS);
        assertThat(pod.draw(1)).as("the correction is no rollback").isInstanceOf(DrawResult.Run.class);
        assertThat(pod.snowflakes().followsNode()).isTrue();
    }

    @Test
    void aNodeThatIsWrongFromTheStartStampsTheOperatorsTime() {
        cluster = TestCluster.with(GeneratorSettings.DEFAULT);
        pod = cluster.newPod();
        pod.clock.step(TEN_YEARS_MS);
        assertThat(stampMs(pod.next())).isEqualTo(cluster.clock.wallMs());
    }

    @Test
    void aForwardJumpThatTheOperatorConfirmsIsFollowed() {
        start(ClockSettings.DEFAULT);
        pod.freeze();
        cluster.pass(Durations.HOUR_MS);
        pod.clock.sleptFor(Durations.HOUR_MS);
        assertThat(stampMs(pod.next())).isLessThan(FakeClock.START_MS + 1_000);

        cluster.pass(1_000);
        pod.exchange(0);
        assertThat(stampMs(pod.next())).isEqualTo(cluster.clock.wallMs());
        assertThat(pod.snowflakes().followsNode()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"2000, 2000", "2001, 0"})
    void theNodesClockIsFollowedUpToMaxSkew(long stepMs, long expectedLeadMs) {
        start(new ClockSettings(ClockSettings.OnRollback.Continue, 100, 1_000, 2_000, false));
        cluster.pass(1);
        pod.clock.step(stepMs);
        assertThat(stampMs(pod.next()) - cluster.clock.wallMs()).isEqualTo(expectedLeadMs);
    }

    @Test
    void requireSyncRefusesUnlessTheClockIsKnownToBeSynchronized() {
        cluster = TestCluster.with(
                Specs.generator(new ClockSettings(ClockSettings.OnRollback.Continue, 100, 1_000, 5_000, true)));
        pod = cluster.newPod();
        assertRefused(Reason.ClockUnsynchronized, pod::next).contains("no time daemon");
        pod.health = new ClockHealth(ClockHealth.State.Synchronized, OptionalDouble.of(1), "chrony");
        assertThat(pod.next()).isPositive();
        pod.health = new ClockHealth(ClockHealth.State.Unsynchronized, OptionalDouble.empty(), "no sources");
        assertRefused(Reason.ClockUnsynchronized, pod::next).contains("no sources");
    }

    @Test
    void aCrashWithTheClockSetBackReusesNoTick() {
        start(ClockSettings.DEFAULT);
        cluster.pass(11_000);
        long last = pod.next();
        pod.clock.step(-1_000);
        pod.restart();
        assertThat(stampMs(pod.next())).isGreaterThan(stampMs(last));
    }

    @Test
    void aWorkerIdHandedToASlowNodeStartsAboveItsLastHolder() {
        start(ClockSettings.DEFAULT);
        long last = pod.take(1_000_000).last();
        pod.stop();
        TestPod slow = cluster.newPod();
        slow.clock.step(-30_000);
        assertThat(slow.next()).isGreaterThan(last);
    }

    private long start(ClockSettings settings) {
        cluster = TestCluster.with(Specs.generator(settings));
        pod = cluster.newPod();
        return pod.next();
    }

    private static ClockSettings policy(ClockSettings.OnRollback onRollback) {
        return new ClockSettings(onRollback, 100, 1_000, 5_000, false);
    }

    private static long stampMs(long id) {
        return Layout.DEFAULT.decode(id).orElseThrow().time().toEpochMilli();
    }
}
