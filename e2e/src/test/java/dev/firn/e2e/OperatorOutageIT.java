package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.e2e.harness.Answer;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperatorOutageIT {
    private static final Duration LEASE = Duration.ofSeconds(40);

    @Test
    void podsRideOutTheOperatorsAbsence() {
        try (Namespace shop = Namespace.create("outage")) {
            shop.generator("orders", "{}");
            shop.generator("brief", "{leaseDuration: " + LEASE.toSeconds() + "s}");
            shop.pool("tickets", "{start: 1}");
            Collector collector = Collector.start(shop);
            Workload crashing = Workload.deploy(shop, "crashing", List.of("orders", "tickets"), 1, 1, collector);
            Workload brief = Workload.deploy(shop, "brief", List.of("brief"), 1, 1, collector);
            crashing.awaitPods(1, 1);
            brief.awaitPods(1, 1);
            String briefPod = brief.readyPods().get(0);

            shop.cluster().withoutOperator(() -> {
                onlyAnnotatedPodsNeedTheOperator(shop);
                aKilledSidecarResumes(shop, crashing);
                Waits.until(
                        "the lease runs out",
                        () -> assertThat(shop.exec(briefPod, "curl -si $FIRN_URL/v1/ids/brief")
                                        .run())
                                .contains(" 503 ", "GrantExpired")
                                .containsIgnoringCase("Retry-After"));
                assertThat(brief.readyPods()).containsExactly(briefPod);
                thePromisedShareOfTheLeaseWasServed(shop, collector);
            });

            collector.awaitFreshIds(brief, List.of("brief"));
            assertThat(brief.readyPods()).containsExactly(briefPod);
            assertThat(restarts(shop, briefPod)).isZero();
            collector.collect().assertUniqueAndRising();
        }
    }

    @Test
    void statusSaysThatNoOperatorIsServing() {
        try (Namespace shop = Namespace.create("unserved")) {
            shop.generator("orders", "{}");
            shop.awaitCondition(Kind.IdGenerator, "orders", "Granting");
            Command status = shop.cluster().firn("status", "-n", shop.name());

            shop.cluster().withoutOperator(() -> {
                Command.Result table = status.attempt();
                assertThat(table.out())
                        .containsPattern("orders +IdGenerator +NoOperator")
                        .containsOnlyOnce("No operator is serving")
                        .contains("scale deployment/firn-operator")
                        .doesNotContain("Granting");
                assertThat(table.exitCode()).isEqualTo(1);

                Command.Result json = status.with("-o", "json").attempt();
                JsonNode report =
                        shop.cluster().client().getKubernetesSerialization().unmarshal(json.out(), JsonNode.class);
                assertThat(report.at("/outage/reason").asText()).isEqualTo("NoOperator");
                assertThat(report.at("/resources/0/ready").asText()).isEqualTo("false");
                assertThat(json.exitCode()).isEqualTo(1);
            });

            Waits.until("it is serving again", () -> assertThat(status.run()).contains("Granting"));
        }
    }

    private static void onlyAnnotatedPodsNeedTheOperator(Namespace shop) {
        shop.startPod("plain", null);
        assertThat(shop.pod("plain").getSpec().getInitContainers()).isEmpty();
        assertThat(shop.creatingPod("annotated", "orders").attempt().err()).contains("inject.firn.dev");
    }

    private static void aKilledSidecarResumes(Namespace shop, Workload app) {
        String pod = app.readyPods().get(0);
        long order = shop.draw(pod, "orders");
        long ticket = shop.draw(pod, "tickets");
        app.signalJvms(pod, "KILL");
        Waits.until("the sidecar is back", () -> {
            assertThat(restarts(shop, pod)).isEqualTo(1);
            assertThat(app.readyPods()).containsExactly(pod);
        });

        long next = shop.draw(pod, "orders");
        assertThat(next).isGreaterThan(order);
        assertThat(shop.draw(pod, "tickets")).isGreaterThan(ticket);
        assertThat(Stream.of(order, next)
                        .map(id -> shop.getJson(pod, "/v1/ids/orders/decode/" + id)
                                .get("worker")
                                .asInt()))
                .containsOnly(
                        shop.cluster().leases(shop.key("orders")).get(0).value().workerId());
    }

    /** Extensions come each tenth of the lease, so 80% after the last is over a period short of the ceiling. */
    private static void thePromisedShareOfTheLeaseWasServed(Namespace shop, Collector collector) {
        long lastExtendedMs =
                shop.cluster().leases(shop.key("brief")).get(0).value().writtenAtMs();
        CollectedAnswers collected = collector.collect();
        List<Answer> answers = collected
                .answers("brief")
                .sorted(Comparator.comparing(answer -> answer.label().round()))
                .toList();
        assertThat(answers.stream().dropWhile(answer -> answer.label().isSuccess()))
                .as("there is no refusal before the last ID")
                .noneMatch(answer -> answer.label().isSuccess());
        Instant lastId = Layout.DEFAULT
                .decode(collected.ids("brief").max().orElseThrow())
                .orElseThrow()
                .time();
        assertThat(Duration.between(Instant.ofEpochMilli(lastExtendedMs), lastId))
                .isBetween(LEASE.multipliedBy(8).dividedBy(10), LEASE);
    }

    private static int restarts(Namespace shop, String pod) {
        return shop.pod(pod).getStatus().getInitContainerStatuses().get(0).getRestartCount();
    }
}
