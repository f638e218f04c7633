package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Answer;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.JavaToolbox;
import dev.firn.e2e.harness.LeaseHistory;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.e2e.harness.Workload.Program;
import dev.firn.e2e.programs.DrawingApplication;
import dev.firn.granter.store.Holder;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Pods in the embedded mode, whose JVMs have nothing but Firn's jars. One of them lacks {@code firn-embedded}. */
class EmbeddedIT {
    private static final List<String> NAMES = List.of("orders", "tickets");

    @AutoClose
    private final Namespace shop = Namespace.create("embedded");

    @Test
    void twoJvmsAreTwoHoldersThatResumeAfterACrashAndReleaseAfterTheirLastDraw() {
        // There is no spare workerId, so a JVM that did not resume would get none.
        shop.generator("orders", "{workers: {max: 1}}");
        shop.pool("tickets", "{start: 1}");
        Collector collector = Collector.start(shop);
        try (LeaseHistory leases = new LeaseHistory(shop.cluster(), shop.key("orders"))) {
            Workload app = Workload.deploy(
                    shop, "app", Program.embedded(NAMES, 2, JavaToolbox.EMBEDDED), NAMES, 100, 1, collector);
            Workload.deploy(shop, "bare", Program.embedded(NAMES, 1, JavaToolbox.CLIENT), NAMES, 1, 1, collector);
            awaitProcessesThatDrew(collector, 2);
            String pod = app.readyPods().get(0);
            assertThat(shop.pod(pod).getSpec().getInitContainers()).isEmpty();
            List<Holder> holders = holders();
            assertThat(holders).hasSize(2).doesNotHaveDuplicates();

            app.signalJvms(pod, "KILL");
            assertThat(shop.firn("status", "orders").run().lines())
                    .filteredOn(line -> line.contains(pod) && line.endsWith("Embedded"))
                    .hasSize(2);
            awaitProcessesThatDrew(collector, 4);
            assertThat(holders()).isEqualTo(holders);
            doctorFindsOnlyTheMissingArtifact(pod);

            app.scale(0);
            assertThat(holders()).isEmpty();
            CollectedAnswers collected = collector.collect();
            collected.assertUniqueAndRising();
            collected.answers("orders").forEach(leases::assertCovers);
            assertThat(collected.answers())
                    .map(Answer::label)
                    .filteredOn(label -> label.round() == DrawingApplication.LAST_ROUND)
                    .hasSize(4)
                    .allMatch(Answer.Label::isSuccess);
        }
    }

    /** One run of doctor serves for both pods, since each run starts a JVM. */
    private void doctorFindsOnlyTheMissingArtifact(String healthyPod) {
        Waits.until("doctor finds the error", () -> {
            assertThat(shop.kubectl("logs", "deployment/bare").run())
                    .contains("FirnConfigurationException", "dev.firn:firn-embedded");
            assertThat(shop.firn("doctor").attempt().out())
                    .contains("Problem: pod embedded/bare-", "Add that artifact")
                    .doesNotContain(healthyPod);
        });
    }

    private static void awaitProcessesThatDrew(Collector collector, int count) {
        Waits.until(
                count + " processes have drawn",
                () -> assertThat(collector.labels().stream()
                                .filter(label ->
                                        label.isSuccess() && label.name().equals("orders"))
                                .map(Answer.Label::stream)
                                .distinct())
                        .hasSize(count));
    }

    private List<Holder> holders() {
        return shop.cluster().leases(shop.key("orders")).stream()
                .flatMap(lease -> lease.value().holder().stream())
                .toList();
    }
}
