package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.LeaseHistory;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScalingIT {
    private static final List<String> NAMES = List.of("orders", "tickets");
    private static final int BATCH = 20_000;
    private static final int IDS_OF_EACH = 5_000_000;

    @Test
    void aDeploymentScalesAndRollsWithNoDuplicate() {
        try (Namespace shop = Namespace.create("scaling");
                LeaseHistory leases = new LeaseHistory(shop.cluster(), shop.key("orders"))) {
            shop.generator("orders", "{}");
            shop.pool("tickets", "{}");
            Collector collector = Collector.start(shop);
            Workload app = Workload.deploy(shop, "app", NAMES, BATCH, 1, collector);
            for (int replicas : List.of(1, 20, 3, 20)) {
                app.scale(replicas);
                collector.awaitFreshIds(app, NAMES);
            }
            app.roll();
            collector.awaitFreshIds(app, NAMES);
            Waits.until(
                    "status counts the holders",
                    () -> assertThat(shop.kubectl("get", "idgen").run())
                            .containsPattern("orders +True +Granting +20/1024 +2095-09-07T"));
            Waits.until(
                    "enough IDs are drawn",
                    () -> assertThat(collector.labels().stream()
                                    .filter(label ->
                                            label.isSuccess() && label.name().equals("tickets"))
                                    .count())
                            .isGreaterThanOrEqualTo(IDS_OF_EACH / BATCH));
            assertThat(app.pods())
                    .flatMap(pod -> pod.getStatus().getInitContainerStatuses())
                    .extracting(ContainerStatus::getRestartCount)
                    .containsOnly(0);
            app.scale(0);

            CollectedAnswers collected = collector.collect();
            collected.assertUniqueAndRising();
            assertThat(collected.failures()).isEmpty();
            assertThat(collected.pods()).isGreaterThanOrEqualTo(20 + 17 + 20);
            NAMES.forEach(name -> assertThat(collected.ids(name).count()).isGreaterThanOrEqualTo(IDS_OF_EACH));
            collected.answers("orders").forEach(leases::assertCovers);
            assertThat(shop.cluster().leases(shop.key("orders")))
                    .as("every workerId was released")
                    .allMatch(lease -> lease.value().holder().isEmpty());
        }
    }
}
