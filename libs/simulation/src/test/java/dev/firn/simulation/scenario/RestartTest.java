package dev.firn.simulation.scenario;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest {
    private final TestCluster cluster = new TestCluster();
    private final TestPod pod = cluster.newPod();

    static List<Settings> bothKinds() {
        return List.of(GeneratorSettings.DEFAULT, Specs.poolFrom(1));
    }

    @ParameterizedTest
    @MethodSource("bothKinds")
    void aCrashedSidecarResumesAboveItsLastIdWithoutTheOperator(Settings settings) {
        cluster.declare(settings);
        long last = pod.take(100).last();
        cluster.stopOperator();
        pod.restart();
        assertThat(pod.next()).isGreaterThan(last);
    }

    @Test
    void aCrashLoopBurnsNoWorkerIdsEvenIfNoReplyArrives() {
        cluster.declare(GeneratorSettings.DEFAULT);
        for (int crash = 0; crash < 10; crash++) {
            assertThat(pod.send(pod.allocator().poll(1).orElseThrow().request()))
                    .isInstanceOf(WorkerGrant.class);
            pod.restart();
        }
        assertThat(cluster.store.leases(ORDERS)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "damaged", "rebooted", "closed"})
    void withNoUsableCheckpointAndNoOperatorNothingIsIssued(String fate) {
        cluster.declare(GeneratorSettings.DEFAULT);
        pod.next();
        switch (fate) {
            case "missing" -> pod.checkpointStore.erase();
            case "damaged" ->
                pod.checkpointStore.write(
                        Arrays.copyOf(pod.checkpointStore.read().orElseThrow(), 100));
            case "rebooted" -> pod.bootId = "boot-2";
            default -> pod.stop();
        }
        cluster.stopOperator();
        pod.clock.step(-Durations.MINUTE_MS);
        pod.restart();
        assertThatThrownBy(pod::next).hasMessageContaining("The operator is down");
        assertThat(pod.allocator().status().hasIds()).isFalse();
    }

    @Test
    void afterACleanStopTheNextGrantIsUsedFromAboveTheLastTick() {
        cluster.declare(GeneratorSettings.DEFAULT);
        long last = pod.take(1_000_000).last();
        pod.stop();
        assertRefused(Reason.ShuttingDown, pod::next);
        pod.restart();
        assertThat(pod.next()).isGreaterThan(last);
    }

    @Test
    void afterACleanStopAPoolSkipsNothing() {
        cluster.declare(Specs.poolFrom(1));
        pod.take(5);
        pod.stop();
        pod.restart();
        assertThat(pod.next()).isEqualTo(6);
    }

    @ParameterizedTest
    @MethodSource("bothKinds")
    void nothingIsIssuedOrReleasedThatCannotBeCheckpointed(Settings settings) {
        cluster.declare(settings);
        pod.exchange(1);
        pod.checkpointStore.setFull(true);
        assertRefused(Reason.CheckpointFailed, pod::next).contains("No space");
        assertThat(pod.allocator().close()).isEmpty();
    }

    @Test
    @Catches("takes-grant-of-old-token")
    @Catches("reopens-closed-token")
    void aReplyToAnEarlierAcquisitionIsRejected() {
        cluster.declare(Specs.workers(1));
        Reply earlier = pod.send(pod.allocator().poll(1).orElseThrow().request());
        pod.stop();
        cluster.newPod().take(10_000);
        pod.restart();
        pod.allocator().accept(pod.allocator().poll(1).orElseThrow(), earlier);
        assertRefused(Reason.GrantRejected, () -> pod.take(10_000));
    }
}
