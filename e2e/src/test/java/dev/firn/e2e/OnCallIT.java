package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a person on call sees: the CLI as a kubectl plugin, and the dashboard's queries on a real Prometheus. */
class OnCallIT {
    private static final String PROMETHEUS = "127.0.0.1:19090";
    private static final String FAKETIME = "/usr/lib/"
            + (System.getProperty("os.arch").equals("amd64") ? "x86_64" : "aarch64") + "-linux-gnu/faketime";

    private static Namespace shop;
    private static Cluster cluster;

    @TempDir
    Path dir;

    @BeforeAll
    static void declare() {
        shop = Namespace.create("on-call");
        cluster = shop.cluster();
        shop.generator("orders", "{workers: {min: 4, max: 7}}");
        shop.pool("tickets", "{start: 1}");
        shop.pool("seats", "{start: 1, max: 5}");
        shop.startPod("web", "orders, tickets, seats");
    }

    @AfterAll
    static void delete() {
        shop.close();
    }

    @Test
    void statusDecodeAndRangeAgreeWithAnIdJustDrawn() {
        Instant before = Instant.now();
        long id = shop.draw("web", "orders");
        assertThat(cluster.kubectlFirn("status", "orders", "-n", shop.name()).run())
                .containsPattern("on-call +orders +IdGenerator +Granting +1/4 +25.0% +in \\d+ years")
                .containsPattern("[4-7] +on-call/web");
        assertThat(cluster.firn("status", "tickets", "-n", shop.name()).run())
                .containsPattern("on-call/tickets +on-call/web +Sidecar +tickets");
        assertThat(json(cluster.firn("status", "-A", "-o", "json").run()).findValuesAsText("name"))
                .contains("orders", "tickets");
        assertThat(cluster.firn("decode", Long.toString(id), "-n", shop.name()).run())
                .containsPattern("Cluster: +0")
                .containsPattern("Pod: +on-call/web");
        JsonNode bounds =
                json(cluster.firn("range", "-n", shop.name(), "-o", "json", "--from=" + before, "--to=" + Instant.now())
                        .run());
        assertThat(id).isBetween(bounds.get("min").asLong(), bounds.get("max").asLong());
    }

    @Test
    void doctorNamesEachFaultAndItsRemedy() {
        try (Namespace sick = Namespace.create("sick")) {
            Command doctor = cluster.firn("doctor", "-n", sick.name());
            assertThat(doctor.run()).contains("Problems: 0.");

            cluster.kubectl("label", "namespace/sick", "pod-security.kubernetes.io/enforce-")
                    .run();
            sick.generator("single", "{workers: {max: 0}}");
            sick.pool("held", "{start: 1}");
            startSkewedPod(sick, "single");
            sick.creatingPod("second", "single").run();
            sick.creatingPod("typo", "hled").run();
            sick.creatingPod("late", null).run();
            sick.kubectl("annotate", "pod/late", "firn.dev/ids=held").run();
            cluster.kubectl("delete", "idledger/sick.held").run();
            Waits.until(
                    "doctor finds them",
                    () -> assertThat(doctor.attempt().out())
                            .contains(
                                    "pod sick/typo\n  UnknownResource",
                                    "correct the name",
                                    "pod sick/second\n  NoFreeWorker",
                                    "widen spec.workers",
                                    "SegmentPool sick/held\n  LedgerReplaced",
                                    "firn recover held -n sick",
                                    "pod sick/skewed\n  Its clock is 90 s ahead of the operator's",
                                    "Fix the time daemon of node",
                                    "pod sick/late\n  It is annotated, but has no sidecar"));
            assertThat(doctor.attempt().exitCode()).isEqualTo(1);

            cluster.node()
                    .whileCut(
                            "forward",
                            Cluster.GRANT_PORT,
                            () -> Waits.until(
                                    "doctor finds the blocked port",
                                    () -> assertThat(doctor.attempt().out())
                                            .contains(
                                                    "pod sick/typo\n  OperatorUnavailable",
                                                    ":7414",
                                                    "network policies")));
        }
    }

    @Test
    void anImportOnlyRaisesWhetherItComesBeforeTheResourcesOrAfter() throws IOException {
        try (Namespace moved = Namespace.create("moved")) {
            List.of("early", "late").forEach(pool -> moved.pool(pool, "{start: 1}"));
            moved.generator("orders", "{leaseDuration: 1m}");
            moved.startPod("old", "early, late, orders");
            long horizonMs = cluster.ledger(moved.key("orders")).allocation().highWaterMark();
            long counter = cluster.ledger(moved.key("late")).allocation().highWaterMark();
            moved.kubectl("delete", "pod/old").run();
            Path export = Files.writeString(
                    dir.resolve("ledgers.json"),
                    cluster.firn("ledger", "export", "-n", moved.name()).run());
            moved.forgetResources();

            moved.pool("late", "{start: 1}");
            moved.generator("orders", "{leaseDuration: 1m}");
            moved.awaitCondition(Kind.SegmentPool, "late", "Granting");
            moved.awaitCondition(Kind.IdGenerator, "orders", "Granting");
            assertThat(cluster.firn("ledger", "import", export.toString()).run())
                    .contains("moved/early: copied", "moved/late: raised", "moved/orders: raised");
            moved.pool("early", "{start: 1}");
            moved.awaitCondition(Kind.SegmentPool, "early", "LedgerReplaced");
            cluster.firn("recover", "early", "-n", moved.name()).run();

            moved.startPod("new", "early, late, orders");
            assertThat(List.of(moved.draw("new", "early"), moved.draw("new", "late")))
                    .allMatch(id -> id > counter);
            assertThat(moved.draw("new", "orders"))
                    .isGreaterThanOrEqualTo(Layout.DEFAULT.id(Layout.DEFAULT.tickAt(horizonMs), 0, 0));
        }
    }

    @Test
    void everyDashboardQueryAndEveryAlertsMetricHasData() throws IOException {
        // By the names of their ports, as the chart's PodMonitors find them. Debian's Prometheus cannot discover pods.
        List<String> targets = Stream.concat(cluster.operators().stream(), Stream.of(shop.pod("web")))
                .flatMap(pod -> Stream.concat(
                                pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                        .flatMap(container -> container.getPorts().stream())
                        .filter(port -> List.of("metrics", "firn-status").contains(port.getName()))
                        .map(port -> pod.getStatus().getPodIP() + ":" + port.getContainerPort()))
                .toList();
        Path config = Files.writeString(
                dir.resolve("prometheus.yaml"),
                "scrape_configs: [{job_name: firn, scrape_interval: 1s, static_configs: [{targets: " + targets
                        + "}]}]");
        List<String> queries =
                new ArrayList<>(json(Files.readString(Command.ROOT.resolve("helm/firn/files/dashboard.json")))
                        .findValuesAsText("expr"));
        Pattern.compile("firn_\\w+")
                .matcher(Files.readString(Command.ROOT.resolve("helm/firn/files/alerts.yaml")))
                .results()
                .forEach(metric -> queries.add(metric.group()));
        assertThat(queries).hasSizeGreaterThan(25);

        LocalBackend node = cluster.node();
        try (Command.Running prometheus = node.onNode(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + dir.resolve("data"),
                        "--web.listen-address=" + PROMETHEUS)
                .start()) {
            for (String query : queries) {
                Waits.until(query + " has data", () -> {
                    JsonNode result = json(node.onNode(
                                            "curl",
                                            "-fsS",
                                            "http://" + PROMETHEUS + "/api/v1/query",
                                            "--data-urlencode")
                                    .with("query="
                                            + query.replace("$resource", "on-call/.+")
                                                    .replace("$__rate_interval", "1m"))
                                    .run())
                            .at("/data/result");
                    if (result.isEmpty() || result.at("/0/value/1").asText().equals("NaN")) {
                        shop.exec("web", "curl -s \"$FIRN_URL/v1/ids/{orders,tickets,seats}?count=5000\" -o '/work/#1'")
                                .run();
                        throw new AssertionError(result);
                    }
                });
            }
        }
        for (String address : targets) {
            String metrics = node.onNode("curl", "-fsS", address + "/metrics").run();
            Command.of("promtool", "check", "metrics").withInput(metrics + "\n").run();
            assertThat(Files.readString(Command.ROOT.resolve("docs/monitoring.md")))
                    .contains(Pattern.compile("# TYPE (\\w+)")
                            .matcher(metrics)
                            .results()
                            .map(name -> "`" + name.group(1) + "`")
                            .toList());
        }
    }

    /** The webhook keeps what is added to a pod's sidecar, so this one's can be given libfaketime. */
    private static void startSkewedPod(Namespace namespace, String ids) {
        Pod pod = cluster.client()
                .getKubernetesSerialization()
                .unmarshal(
                        namespace
                                .creatingPod("skewed", ids)
                                .with("--dry-run=server", "-o", "yaml")
                                .run(),
                        Pod.class);
        cluster.client()
                .resource(new PodBuilder(pod)
                        .editMetadata()
                        .withUid(null)
                        .withManagedFields()
                        .endMetadata()
                        .editSpec()
                        .addNewVolume()
                        .withName("faketime")
                        .withNewHostPath(FAKETIME, "Directory")
                        .endVolume()
                        .editFirstInitContainer()
                        .addNewVolumeMount()
                        .withName("faketime")
                        .withMountPath("/faketime")
                        .endVolumeMount()
                        .addAllToEnv(Map.of(
                                        "LD_PRELOAD",
                                        "/faketime/libfaketimeMT.so.1",
                                        "FAKETIME",
                                        "+90",
                                        "FAKETIME_DONT_FAKE_MONOTONIC",
                                        "1",
                                        "FAKETIME_FORCE_MONOTONIC_FIX",
                                        "0")
                                .entrySet()
                                .stream()
                                .map(it -> new EnvVar(it.getKey(), it.getValue(), null))
                                .toList())
                        .endInitContainer()
                        .endSpec()
                        .build())
                .create();
        namespace.awaitReady("skewed");
    }

    private static JsonNode json(String text) {
        return cluster.client().getKubernetesSerialization().unmarshal(text, JsonNode.class);
    }
}
