package dev.firn.simulation.scenario;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.WorkerLease;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest {
    private static final int IDS_PER_SECOND = 1_000;

    /** The outage begins at every phase of the cycle of extensions and fetches. */
    static Stream<Object[]> defaultsAtEveryPhase() {
        return Stream.of(GeneratorSettings.DEFAULT, PoolSettings.DEFAULT, Specs.poolFrom(1))
                .flatMap(settings -> IntStream.range(0, 20).mapToObj(i -> new Object[] {settings, 600 + 31 * i}));
    }

    @ParameterizedTest
    @MethodSource("defaultsAtEveryPhase")
    void aPodIssuesForEightMinutesWithoutTheOperatorThenRefusesThenResumes(Settings settings, int warmUpSeconds) {
        TestCluster cluster = TestCluster.with(settings);
        TestPod pod = cluster.newPod();
        drawSteadily(cluster, pod, warmUpSeconds);

        cluster.stopOperator();
        long last = drawSteadily(cluster, pod, 8 * 60);
        Reason reason = settings instanceof PoolSettings ? Reason.OperatorUnavailable : Reason.GrantExpired;
        assertRefused(reason, () -> drawSteadily(cluster, pod, 13 * 60)).contains("The operator is down");

        cluster.startOperator();
        cluster.pass(Durations.MINUTE_MS);
        assertThat(pod.next()).isGreaterThan(last);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 450, 600, 750, 900})
    void anIdleHourDoesNotLeaveAPoolShortOnceTrafficIsBack(int busySeconds) {
        TestCluster cluster = TestCluster.with(PoolSettings.DEFAULT);
        TestPod pod = cluster.newPod();
        drawSteadily(cluster, pod, 900);
        cluster.pass(Durations.HOUR_MS);
        long last = drawSteadily(cluster, pod, busySeconds);

        cluster.stopOperator();
        assertThat(drawSteadily(cluster, pod, 8 * 60)).isGreaterThan(last);
    }

    @Test
    @Catches(value = "fills-up-with-late-ranges", failure = "OperatorUnavailable")
    void aBurstOfTinyLateRangesDoesNotKeepTheBufferShort() {
        TestCluster cluster = TestCluster.with(new PoolSettings(
                OptionalLong.of(1),
                Long.MAX_VALUE,
                1_000_000,
                1,
                100_000_000,
                600_000,
                0,
                Optional.empty(),
                CommonSettings.DEFAULT));
        TestPod pod = cluster.newPod();
        IdAllocator.Exchange first =
                pod.allocator().poll(20 * 60 * IDS_PER_SECOND).orElseThrow();
        pod.allocator().accept(first, pod.send(first.request()));
        Request.Grant tiny = new Request.Grant(Specs.ORDERS, first.request().token(), OptionalInt.empty(), 1, 0);
        for (int late = 0; late < 50; late++) {
            pod.allocator().accept(first, pod.send(tiny));
        }
        long last = drawSteadily(cluster, pod, 19 * 60);

        cluster.stopOperator();
        assertThat(drawSteadily(cluster, pod, 8 * 60)).isGreaterThan(last);
    }

    @Test
    void aPodFinishesItsWindowBeforeItStampsAheadAtTheFence() {
        TestCluster cluster = TestCluster.with(GeneratorSettings.DEFAULT);
        TestPod pod = cluster.newPod();
        pod.next();
        cluster.stopOperator();
        cluster.pass(3 * Durations.MINUTE_MS);
        cluster.startOperator();

        drawSteadily(cluster, pod, 6 * 60);
        assertThat(pod.snowflakes().leadMs()).isZero();
        drawSteadily(cluster, pod, 2 * 60);
        assertThat(pod.snowflakes().leadMs()).isPositive();
    }

    @Test
    void aGeneratorCostsAboutOneLeaseWriteAMinute() {
        TestCluster cluster = TestCluster.with(Specs.workers(1));
        cluster.newPod().next();
        Set<WorkerLease> writes = new HashSet<>();
        for (int second = 0; second < 3_600; second++) {
            cluster.pass(1_000);
            writes.add(cluster.store.lease(ORDERS, 0).orElseThrow().value());
        }
        assertThat(writes).hasSizeBetween(55, 65);
    }

    private static long drawSteadily(TestCluster cluster, TestPod pod, int seconds) {
        long last = pod.next();
        for (int second = 0; second < seconds; second++) {
            last = pod.take(IDS_PER_SECOND).last();
            cluster.pass(1_000);
        }
        return last;
    }
}
