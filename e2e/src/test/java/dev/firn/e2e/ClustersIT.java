package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Follows the manual's steps for growing from one cluster to two. Both run on this machine's one clock. */
class ClustersIT {
    private static final List<String> NAMES = List.of("orders", "tickets", "rows");
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final String STEP = "step: {max: 5000}";
    private static final String ONE_REPLICA = "operator.replicas=1";
    private static final long NEW_START = 10_000_000;

    @Test
    void aClusterGrowsToTwoThatShareNoIdAndAChangedShareIsHeld() throws IOException {
        Cluster first = Cluster.shared();
        try (Namespace east = Namespace.create(first, "global")) {
            declare(east, 1);
            Collector eastCollector = Collector.start(east);
            Workload eastApp = Workload.deploy(east, "app", NAMES, 1_000, 2, eastCollector);
            eastApp.awaitPods(2, 2);
            eastCollector.awaitFreshIds(eastApp, NAMES);

            try {
                // The first cluster takes the higher share, so that the second gets the workerIds that it has used.
                first.install("cluster.count=2", "cluster.index=1", "cluster.wasAlone=true", ONE_REPLICA);
                first.awaitOperators(1);
                Instant grownAt = Instant.now();
                assertThat(east.awaitCondition(Kind.SegmentPool, "tickets", "FrozenSettingChanged"))
                        .contains("set spec.start above that");
                declare(east, NEW_START);
                east.awaitCondition(Kind.SegmentPool, "tickets", "Granting");

                try (Cluster second = Cluster.another("cluster.count=2", "cluster.index=0", ONE_REPLICA)) {
                    Waits.pass(
                            Duration.between(Instant.now(), grownAt.plus(LEASE).plusSeconds(10)));
                    Namespace west = Namespace.create(second, "global");
                    declare(west, NEW_START);
                    Collector westCollector = Collector.start(west);
                    Workload westApp = Workload.deploy(west, "app", NAMES, 1_000, 2, westCollector);
                    westApp.awaitPods(2, 2);
                    for (int round = 0; round < 3; round++) {
                        westCollector.awaitFreshIds(westApp, NAMES);
                        eastCollector.awaitFreshIds(eastApp, NAMES);
                    }
                    CollectedAnswers fromWest = westCollector.collect();
                    new CollectedAnswers(Stream.of(eastCollector.collect(), fromWest)
                                    .flatMap(it -> it.answers().stream())
                                    .toList())
                            .assertUniqueAndRising();
                    assertThat(fromWest.ids("orders")
                                    .map(id -> (id >> 12) & 1023)
                                    .max()
                                    .orElseThrow())
                            .isLessThan(512);
                    assertThat(LongStream.concat(fromWest.ids("tickets"), fromWest.ids("rows"))
                                    .map(id -> id % 2)
                                    .distinct())
                            .containsExactly(0L);

                    Command doctor = doctorOfBoth(first, second);
                    assertThat(doctor.attempt().out()).contains("Problems: ").doesNotContain("east and west");
                    first.install("cluster.count=4", "cluster.index=0", ONE_REPLICA);
                    first.awaitOperators(1);
                    assertThat(east.awaitCondition(Kind.IdGenerator, "orders", "FrozenSettingChanged"))
                            .contains("cluster.index 0 and cluster.count 4, but had 1 and 2");
                    east.awaitCondition(Kind.SegmentPool, "rows", "FrozenSettingChanged");
                    assertThat(doctor.attempt().out())
                            .contains("Problem: east and west", "cluster.index 0 of 4, and 0 of 2");
                }
            } finally {
                first.install();
                first.awaitOperators(2);
            }
        }
    }

    private static void declare(Namespace namespace, long start) {
        namespace.generator("orders", "{leaseDuration: " + LEASE.toSeconds() + "s}");
        namespace.pool("tickets", "{start: " + start + ", " + STEP + "}");
        namespace.pool("rows", "{" + STEP + "}");
    }

    private static Command doctorOfBoth(Cluster east, Cluster west) throws IOException {
        return east.firn("doctor", "-n", "global", "--context=east", "--context=west")
                .withEnvironment(Map.of("KUBECONFIG", east.kubeconfigAs("east") + ":" + west.kubeconfigAs("west")));
    }
}
