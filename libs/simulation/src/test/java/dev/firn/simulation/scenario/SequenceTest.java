package dev.firn.simulation.scenario;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequenceTest {
    private static final int IDS_PER_TICK = Layout.DEFAULT.idsPerTick();

    private final TestCluster cluster = TestCluster.with(Specs.workers(1));
    private final TestPod pod = cluster.newPod();

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 16, 1_024})
    void twoCallersTakingTurnsAtOneIdPerTickEachFillAllShardsEvenly(int shards) {
        int idsEach = 50_000;
        int[][] counts = new int[2][shards];
        for (int turn = 0; turn < 2 * idsEach; turn++) {
            counts[turn % 2][(int) (pod.next() % shards)]++;
            cluster.clock.advance(1);
        }
        double expected = (double) idsEach / shards;
        for (int[] caller : counts) {
            double chiSquared = IntStream.of(caller)
                    .mapToDouble(n -> Math.pow(n - expected, 2) / expected)
                    .sum();
            int freedom = shards - 1;
            assertThat(chiSquared).isLessThan(freedom + 6 * Math.sqrt(2.0 * freedom));
        }
    }

    @Test
    void aFullTickBorrowsUpToMaxLeadAndThenAsksCallersToWait() {
        pod.next();
        pod.drain();
        assertThat(pod.snowflakes().leadMs()).isEqualTo(ClockSettings.DEFAULT.maxLeadMs());
        assertThat(pod.draw(1)).isInstanceOfSatisfying(DrawResult.Wait.class, wait -> {
            assertThat(wait.forMs()).isEqualTo(1);
            assertRefused(Reason.Overloaded, wait.ifLate()).contains("4096 IDs per 1ms");
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1_000})
    void underLoadEverySequenceNumberIsUsedAndTheLeadStaysAtItsLimit(long maxLeadMs) {
        cluster.declare(
                Specs.generator(new ClockSettings(ClockSettings.OnRollback.Continue, 100, maxLeadMs, 5_000, false)));
        pod.next();
        pod.drain();
        assertThat(drainFor(1_000)).isEqualTo(1_000L * IDS_PER_TICK);
        assertThat(pod.snowflakes().leadMs()).isEqualTo(maxLeadMs);
    }

    @ParameterizedTest
    @ValueSource(longs = {4_000, 3_600_000})
    void afterARollbackTicksArePacedAtFullThroughputWithNoLongWait(long stepMs) {
        pod.next();
        pod.drain();
        pod.clock.step(-stepMs);
        assertThat(drainFor(1_000)).isEqualTo(1_000L * IDS_PER_TICK);
    }

    @Test
    void aFutureFloorIsNoRollbackAndTheClockCatchesUpWithIt() {
        cluster.declare(Specs.generator(new ClockSettings(ClockSettings.OnRollback.Reject, 100, 1_000, 5_000, false)));
        cluster.clock.advance(3 * Durations.MINUTE_MS);
        cluster.pass(Durations.MINUTE_MS);
        pod.next();
        pod.drain();
        assertThat(pod.snowflakes().leadMs()).isGreaterThan(9 * Durations.MINUTE_MS);
        assertThat(drainFor(1_000)).isEqualTo(1_000L * IDS_PER_TICK);

        cluster.pass(10 * Durations.MINUTE_MS);
        assertThat(pod.snowflakes().leadMs()).isZero();
    }

    @Test
    void theLastTickOfALayoutWorksAndTheNextIsAnError() {
        long epochMs = FakeClock.START_MS + 1_000 - (1L << 40);
        Layout layout = new Layout(epochMs, 1, 40, 11, 12, Layout.Order.WorkerSequence);
        cluster.declare(Specs.generator(layout));
        pod.next();
        cluster.pass(999);
        assertThat(pod.next() >> 23).isEqualTo((1L << 40) - 1);
        cluster.pass(1);
        assertRefused(Reason.LayoutSpent, pod::next).contains("2027-01-01T00:00:01Z");
        assertRefused(Reason.LayoutSpent, cluster.newPod()::next);
    }

    private long drainFor(long durationMs) {
        long count = 0;
        for (long ms = 0; ms < durationMs; ms++) {
            cluster.clock.advance(1);
            count += pod.drain();
        }
        return count;
    }
}
