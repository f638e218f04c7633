package dev.firn.e2e.outages;

import static dev.firn.e2e.outages.OutageFixture.GENERATOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Etcd goes back so quickly that Kubernetes keeps its leaders, while the operator is down. It looks like an outage of the
 * operator alone, and only an idle pod knows better.
 */
class EtcdSwapIT {
    /** The youngest that Firn promises to notice. */
    private static final Duration SNAPSHOT_AGE = Duration.ofMinutes(3);

    private static OutageFixture fixture;
    private static Map<String, Long> lostCounters;

    @BeforeAll
    static void swapEtcd(@TempDir Path dir) {
        fixture = new OutageFixture();
        String leadersSince = fixture.leadersSince();
        OutageFixture.EtcdSnapshot snapshot = fixture.takeSnapshot(dir);

        fixture.drawFromAll(OutageFixture.HOLDER, 10_000);
        // The generator must lose a grant too. Meanwhile the sidecar refills, so that it will only check in.
        long ceilingMs = ceilingMs();
        Waits.until("the lease is extended", () -> assertThat(ceilingMs()).isGreaterThan(ceilingMs));

        lostCounters = fixture.stopOperatorUntilSnapshotAge(snapshot, SNAPSHOT_AGE);
        fixture.cluster.node().swap(snapshot.file());
        // Kubernetes' own controller remembers a later EndpointSlice than the restored one, and would never update it.
        fixture.cluster
                .kubectl("-n", Cluster.OPERATOR_NAMESPACE, "delete", "endpointslices", "--all")
                .run();
        fixture.cluster.awaitOperators(2);
        assertThat(fixture.leadersSince()).as("Kubernetes kept its leaders").isEqualTo(leadersSince);
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    @ParameterizedTest
    @FieldSource("dev.firn.e2e.outages.OutageFixture#POOLS")
    void aPoolGoesOnAboveItsLostGrantsByItself(String pool) {
        assertThat(fixture.drawn.add(pool, fixture.newcomer.await(pool).answer()))
                .isGreaterThan(lostCounters.get(pool));
        System.out.println(pool + ": " + fixture.awaitRecovered(pool).message());
        fixture.drawn.draw(fixture.shop, OutageFixture.HOLDER, pool, 100);
    }

    @Test
    void aGeneratorGoesOnAboveItsLostGrantsByItself() {
        fixture.assertGeneratorRecoversAboveItsDrawnIds();
        fixture.drawn.draw(fixture.shop, OutageFixture.HOLDER, GENERATOR, 10_000);
    }

    private static long ceilingMs() {
        return fixture.cluster.leases(fixture.shop.key(GENERATOR)).stream()
                .mapToLong(lease -> lease.value().window().ceilingMs())
                .max()
                .orElseThrow();
    }
}
