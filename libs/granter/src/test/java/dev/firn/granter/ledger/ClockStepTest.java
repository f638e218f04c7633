package dev.firn.granter.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The control plane's clock steps forward, and is later set right. */
class ClockStepTest {
    private static final long STEP_MS = Durations.HOUR_MS;

    private final TestCluster cluster = new TestCluster();

    static List<Settings> everyKind() {
        return List.of(GeneratorSettings.DEFAULT, Specs.poolFrom(1), PoolSettings.DEFAULT);
    }

    @ParameterizedTest
    @MethodSource("everyKind")
    void grantsGoOnAtOnceAndRepeatNothing(Settings settings) {
        cluster.declare(settings);
        cluster.drawOnce();
        cluster.operator().clock.step(STEP_MS);
        cluster.pass(Durations.MINUTE_MS);
        TestPod pod = cluster.newPod();
        pod.ask(cluster.operator());
        pod.take(10_000);

        cluster.operator().clock.step(-STEP_MS);
        for (int minute = 0; minute < 30; minute++) {
            cluster.pass(Durations.MINUTE_MS);
            TestPod next = cluster.newPod();
            next.take(10_000);
            next.stop();
            assertThat(pod.take(100_000).last()).isPositive();
        }
    }

    @Test
    @Catches(value = "stops-after-clock-step", failure = "to be greater than")
    void theLedgersTimeMeetsTheClockAgainAfterTwiceTheStep() {
        cluster.declare(Specs.poolFrom(1));
        cluster.operator().clock.step(100_000);
        cluster.pass(1_000);
        cluster.operator().clock.step(-100_000);

        cluster.pass(100_000);
        assertThat(cluster.ledger().timeAt(cluster.clock.wallMs())).isGreaterThan(cluster.clock.wallMs());
        cluster.pass(100_000);
        assertThat(cluster.ledger().timeAt(cluster.clock.wallMs())).isEqualTo(cluster.clock.wallMs());
        assertThat(cluster.recoveries).isEmpty();
    }
}
