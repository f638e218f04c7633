package dev.firn.e2e.outages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.RetryingCaller;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Etcd is restored, and no pod or operator replica that saw the lost grants is left to tell of them. */
class EtcdRestoreIT {
    private static final Duration SNAPSHOT_AGE = Duration.ofMinutes(4);

    /** A recovered pool waits 10 s, a sidecar retries within 5 s, and the rest is for a busy machine. */
    private static final Duration MAX_WAIT_AFTER_RECOVERY = Duration.ofSeconds(25);

    private static OutageFixture fixture;
    private static Map<String, Long> lostCounters;

    @BeforeAll
    static void restoreEtcd(@TempDir Path dir) {
        fixture = new OutageFixture();
        fixture.shop.kubectl("delete", "pod", OutageFixture.HOLDER).run();
        OutageFixture.EtcdSnapshot snapshot = fixture.takeSnapshot(dir);

        fixture.shop.startPod("lost", String.join(", ", OutageFixture.NAMES));
        fixture.drawFromAll("lost", 10_000);
        fixture.shop.kubectl("delete", "pod", "lost").run();

        lostCounters = fixture.stopOperatorUntilSnapshotAge(snapshot, SNAPSHOT_AGE);
        fixture.cluster.node().restore(snapshot.file());
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    @ParameterizedTest
    @FieldSource("dev.firn.e2e.outages.OutageFixture#POOLS")
    void aPoolSoonGoesOnAboveItsLostGrantsByItself(String pool) {
        RetryingCaller.Outcome first = fixture.newcomer.await(pool);
        assertThat(fixture.drawn.add(pool, first.answer())).isGreaterThan(lostCounters.get(pool));

        OutageFixture.Recovered recovered = fixture.awaitRecovered(pool);
        Duration wait = Duration.between(recovered.at(), first.at());
        System.out.printf("%s granted %d s after: %s%n", pool, wait.toSeconds(), recovered.message());
        assertThat(wait).isLessThan(MAX_WAIT_AFTER_RECOVERY);
    }

    @Test
    void aGeneratorGoesOnAboveItsLostGrantsByItself() {
        fixture.assertGeneratorRecoversAboveItsDrawnIds();
    }
}
