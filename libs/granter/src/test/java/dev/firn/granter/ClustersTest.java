package dev.firn.granter;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClustersTest {
    private static final ClusterShare FIRST_OF_FOUR = new ClusterShare(0, 4, false);
    private static final ClusterShare GROWN = new ClusterShare(1, 4, true);

    static Stream<Settings> kinds() {
        return Stream.of(GeneratorSettings.DEFAULT, Specs.poolFrom(1), PoolSettings.DEFAULT);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void clustersWithEqualClocksShareNoId(Settings settings) {
        Set<Long> ids = new HashSet<>();
        for (int index = 0; index < 3; index++) {
            TestCluster cluster = TestCluster.with(Specs.in(new ClusterShare(index, 3, false), settings));
            for (int pod = 0; pod < 4; pod++) {
                for (long id : cluster.newPod().list(3_000)) {
                    assertThat(ids.add(id)).isTrue();
                    assertThat(
                                    settings.kind() == Kind.SegmentPool
                                            ? id % 3
                                            : Layout.DEFAULT
                                                            .decode(id)
                                                            .orElseThrow()
                                                            .workerId()
                                                    / 341)
                            .isEqualTo(index);
                }
            }
        }
    }

    @Test
    void aPoolIsSpentAtItsOwnLastId() {
        TestPod pod = TestCluster.with(Specs.in(new ClusterShare(2, 4, false), Specs.pool(1, 13, 100)))
                .newPod();
        assertThat(pod.list(3)).containsExactly(2L, 6L, 10L);
        assertRefused(Reason.PoolSpent, pod::next);
    }

    @Test
    void aPoolEndsAtTheHighestLongWithoutOverflow() {
        TestPod pod = TestCluster.with(
                        Specs.in(new ClusterShare(3, 4, false), Specs.pool(Long.MAX_VALUE - 6, Long.MAX_VALUE, 100)))
                .newPod();
        assertThat(pod.list(2)).containsExactly(Long.MAX_VALUE - 4, Long.MAX_VALUE);
        assertRefused(Reason.PoolSpent, pod::next);
    }

    @Test
    void aCrashedSidecarStaysInItsShare() {
        TestPod pod = TestCluster.with(Specs.in(new ClusterShare(5, 7, false), Specs.poolFrom(1)))
                .newPod();
        for (int crash = 0; crash < 50; crash++) {
            assertThat(pod.list(3)).allMatch(id -> id % 7 == 5);
            pod.restart();
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aChangedIndexOrCountIsHeld(Settings settings) {
        TestCluster cluster = TestCluster.with(Specs.in(FIRST_OF_FOUR, settings));
        cluster.newPod().next();
        for (ClusterShare other :
                List.of(new ClusterShare(1, 4, false), new ClusterShare(0, 8, true), ClusterShare.WHOLE)) {
            cluster.declare(Specs.in(other, settings));
            assertRefused(Reason.FrozenSettingChanged, cluster.newPod()::next)
                    .contains("cluster.index", "but had 0 and 4", "change them back");
        }
        cluster.declare(Specs.in(FIRST_OF_FOUR, settings));
        assertThat(cluster.newPod().next()).isPositive();
    }

    @Test
    void withSeveralClustersTheWorkersAreFrozenAndMustGoRound() {
        TestCluster cluster = TestCluster.with(Specs.in(FIRST_OF_FOUR, Specs.workers(8)));
        cluster.newPod().next();
        assertThat(cluster.declare(Specs.in(FIRST_OF_FOUR, Specs.workers(16)))
                        .conflict()
                        .orElseThrow())
                .contains("spec.workers.max is 15");
        assertThatThrownBy(() -> Specs.in(FIRST_OF_FOUR, Specs.workers(3)))
                .hasMessageContaining("too few to share between 4 clusters");
    }

    @Test
    void aGeneratorGrowsWithNoPauseAndLeavesTheOtherSharesWithinALease() {
        TestCluster cluster = TestCluster.with(GeneratorSettings.DEFAULT);
        TestPod pod = cluster.newPod();
        pod.next();
        assertThat(cluster.declare(Specs.in(FIRST_OF_FOUR, GeneratorSettings.DEFAULT))
                        .conflict()
                        .orElseThrow())
                .contains("growing to several clusters");

        assertThat(cluster.declare(Specs.in(GROWN, GeneratorSettings.DEFAULT)).refusal())
                .isEmpty();
        cluster.pass(GeneratorSettings.DEFAULT.leaseDurationMs());
        assertThat(Layout.DEFAULT.decode(pod.next()).orElseThrow().workerId()).isBetween(256, 511);
        assertThat(cluster.store.leases(Specs.ORDERS))
                .filteredOn(lease -> lease.value().workerId() < 256)
                .singleElement()
                .matches(lease -> lease.value().window().ceilingMs() <= cluster.clock.wallMs());
    }

    @Test
    void aPoolGrowsOnlyOnceItsStartIsSafeForNewClusters() {
        TestCluster cluster = TestCluster.with(Specs.poolFrom(1));
        cluster.newPod().next();
        long counter = cluster.ledger().allocation().highWaterMark();
        assertThat(cluster.declare(Specs.in(GROWN, Specs.poolFrom(counter)))
                        .conflict()
                        .orElseThrow())
                .contains("IDs up to " + counter, "set spec.start above that");

        cluster.declare(Specs.in(GROWN, Specs.poolFrom(counter + 1)));
        assertThat(cluster.newPod().list(5_000)).allMatch(id -> id > counter && id % 4 == 1);
        assertThat(cluster.operator().sync().refusal()).isEmpty();
    }
}
