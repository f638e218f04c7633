package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.crds.SegmentPool;
import dev.firn.e2e.harness.Backups;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.GatewayRelease;
import dev.firn.e2e.harness.JavaToolbox;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.e2e.harness.Workload.Program;
import dev.firn.granter.store.Ledger;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Workloads that draw all the time, and the faults to put them through. Sidecars, embedded JVMs and gateways hold
 * grants of the same resources. Each fault ends with service restored.
 */
final class Chaos {
    /** Short leases and small ranges, so that every fault catches grants under way. */
    private static final Duration LEASE = Duration.ofSeconds(15);

    private static final String STEP = "step: {max: 3000}";
    private static final Duration NOTICED_SNAPSHOT_AGE = Duration.ofMinutes(3);
    private static final List<String> NAMES = List.of("orders", "tickets", "rows");
    private static final List<String> SINGLE = List.of("single");

    private final Namespace shop;
    private final Cluster cluster;
    private final LocalBackend node;
    private final Collector collector;
    private final Workload app;
    private final Workload embedded;
    private final GatewayRelease gateway;
    private final Workload gatewayCallers;

    /** Two pods for one workerId, so that it moves on as soon as it may. */
    private final Workload rivals;

    private final Map<String, Integer> injected = new TreeMap<>();

    Chaos(Namespace shop) {
        this.shop = shop;
        this.cluster = shop.cluster();
        this.node = cluster.node();
        shop.generator("orders", "{workers: {max: 11}, leaseDuration: %ds}".formatted(LEASE.toSeconds()));
        shop.generator("single", "{workers: {max: 0}, leaseDuration: %ds}".formatted(LEASE.toSeconds()));
        shop.pool("tickets", "{start: 1, " + STEP + "}");
        shop.pool("rows", "{" + STEP + "}");
        this.collector = Collector.start(shop);
        this.app = Workload.deploy(shop, "app", NAMES, 2_000, 3, collector);
        this.embedded = Workload.deploy(
                shop, "embedded", Program.embedded(NAMES, 1, JavaToolbox.EMBEDDED), NAMES, 2_000, 2, collector);
        this.gateway = GatewayRelease.install(shop, String.join(",", NAMES), "drainSeconds=1");
        this.gatewayCallers = Workload.deploy(
                shop,
                "callers",
                Program.callingGateway(GatewayRelease.URL, GatewayRelease.KEY),
                NAMES,
                2_000,
                1,
                collector);
        this.rivals = Workload.deploy(shop, "rivals", SINGLE, 2_000, 2, collector);
        awaitService();
    }

    List<Runnable> faults() {
        return List.of(
                () -> inject("operator replicas killed", this::killOperators),
                () -> inject("operator cut off", () -> cut("forward", Cluster.GRANT_PORT)),
                () -> inject("API server cut off", () -> cut("input", node.apiPort())),
                () -> inject("sidecar frozen", this::freezeASidecar),
                () -> inject("embedded JVM and gateway killed", this::killAnEmbeddedJvmAndAGateway),
                () -> inject("embedded JVM and gateway frozen", this::freezeAnEmbeddedJvmAndAGateway),
                () -> inject("pod force-deleted", this::forceDeleteARunningPod),
                () -> inject("Leases deleted", this::deleteAllLeases));
    }

    void acrossAnEtcdRestore(Runnable meanwhile) {
        Path snapshot = cluster.release().dir().resolve("etcd-snapshot.db");
        node.snapshot(snapshot);
        Instant takenAt = Instant.now();
        meanwhile.run();
        Waits.pass(Duration.between(Instant.now(), takenAt.plus(NOTICED_SNAPSHOT_AGE)));

        inject("etcd restored", () -> {
            Map<String, Long> reached = marks();
            node.restore(snapshot);
            Waits.until("every ledger has recovered", () -> {
                assertThat(recoveries()).isPositive();
                marks().forEach((name, mark) -> assertThat(mark).as(name).isGreaterThan(reached.get(name)));
            });
            cluster.awaitOperators(2);
            awaitService();
            // New pods remember nothing, so only the ledger keeps them from old IDs.
            replaceHolders();
        });
    }

    /** Objects come back from a stale backup with new UIDs and no status. Only a person may lift the hold. */
    void recreateAsVeleroDoes() {
        inject("re-created with new UIDs", () -> {
            List<HasMetadata> backup = firnObjects();
            awaitService(); // Which takes new grants, and so makes the backup stale.
            cluster.stopOperator();
            Map<String, Long> reached = marks();
            shop.forgetResources();
            backup.forEach(object ->
                    cluster.client().resource(Backups.asRestored(object)).create());
            Map<String, Long> stale = marks();
            assertThat(stale.get("tickets")).isLessThan(reached.get("tickets"));
            cluster.startOperator();
            shop.awaitCondition(Kind.IdGenerator, "orders", "LedgerReplaced");
            shop.awaitCondition(Kind.IdGenerator, "single", "LedgerReplaced");
            shop.awaitCondition(Kind.SegmentPool, "rows", "LedgerReplaced");
            assertThat(shop.awaitCondition(Kind.SegmentPool, "tickets", "LedgerReplaced"))
                    .contains("firn recover tickets -n chaos");

            assertThat(cluster.firn("recover", "--all", "--dry-run").run().lines())
                    .hasSize(4)
                    .allMatch(line -> line.contains("The safe floor is"));
            assertThat(cluster.firn("recover", "tickets", "-n", "chaos", "--floor=1", "--force")
                            .attempt()
                            .err())
                    .contains("never lowered");
            // Running pods show a held ledger what they were granted. Nothing else may move it.
            marks().forEach((name, mark) -> {
                assertThat(mark).as(name).isBetween(stale.get(name), reached.get(name));
                assertThat(cluster.ledger(shop.key(name)).recoveryCause())
                        .as(name)
                        .isEqualTo(Ledger.RecoveryCause.Replaced);
            });

            assertThat(cluster.firn("recover", "tickets", "-n", "chaos").run()).endsWith("chaos/tickets recovered.");
            assertThat(cluster.firn("recover", "--all").run())
                    .contains("chaos/orders recovered.", "chaos/rows recovered.");
            marks().forEach((name, mark) -> assertThat(mark).as(name).isGreaterThan(reached.get(name)));
            replaceHolders();
        });
    }

    CollectedAnswers finish() {
        List.of(app, embedded, gatewayCallers, rivals).forEach(workload -> workload.scale(0));
        System.out.println("Faults injected: " + injected);
        return collector.collect();
    }

    private void inject(String fault, Runnable action) {
        System.out.println(Instant.now() + " " + fault);
        action.run();
        awaitService();
        injected.merge(fault, 1, Integer::sum);
    }

    /** Buffers could hide a dead operator, so the grants themselves must move too. */
    private void awaitService() {
        long sinceMs = System.currentTimeMillis();
        Map<String, Long> before = marks();
        app.awaitPods(3, 3);
        embedded.awaitPods(2, 2);
        Waits.until("every pod's workerId is extended", () -> {
            assertThat(holdersSince("orders", sinceMs))
                    .containsAll(app.readyPods())
                    .containsAll(embedded.readyPods())
                    .containsAll(gateway.pods().stream()
                            .map(pod -> pod.getMetadata().getName())
                            .toList());
            assertThat(rivals.readyPods()).containsAnyElementsOf(holdersSince("single", sinceMs));
            List.of("tickets", "rows")
                    .forEach(pool -> assertThat(marks().get(pool)).isGreaterThan(before.get(pool)));
        });
        List.of(app, embedded, gatewayCallers).forEach(workload -> collector.awaitFreshIds(workload, NAMES));
    }

    private void replaceHolders() {
        app.roll();
        embedded.roll();
        gateway.restart();
    }

    private void killAnEmbeddedJvmAndAGateway() {
        embedded.signalJvms(embedded.readyPods().get(0), "KILL");
        node.signal(gateway.pods().get(0), "KILL");
    }

    /** Both are frozen past their leases, and new sidecars may take their workerIds before they are thawed. */
    private void freezeAnEmbeddedJvmAndAGateway() {
        String jvm = embedded.readyPods().get(0);
        Pod replica = gateway.pods().get(0);
        embedded.signalJvms(jvm, "STOP");
        node.signal(replica, "STOP");
        try {
            Waits.pass(LEASE.plusSeconds(5));
            app.roll();
        } finally {
            embedded.signalJvms(jvm, "CONT");
            // Its liveness probe may have had the replica restarted meanwhile.
            node.signal(shop.pod(replica.getMetadata().getName()), "CONT");
        }
    }

    private void killOperators() {
        cluster.awaitOperators(2);
        cluster.operators().forEach(pod -> node.signal(pod, "KILL"));
    }

    /** For longer than a lease. */
    private void cut(String hook, int port) {
        node.whileCut(hook, port, () -> {
            Waits.until(
                    "leases run out",
                    () -> app.readyPods()
                            .forEach(pod ->
                                    assertThat(shop.get(pod, "/v1/ids/orders")).contains("GrantExpired")));
            assertThat(app.readyPods()).hasSize(3);
        });
    }

    private void freezeASidecar() {
        String frozen = singleHolder();
        rivals.signalJvms(frozen, "STOP");
        try {
            awaitSuccessorOf(frozen);
        } finally {
            rivals.signalJvms(frozen, "CONT");
        }
        assertThat(shop.get(frozen, "/v1/ids/single")).contains("\"reason\"");
    }

    /** With the kubelet stopped, the pod runs on after the API server has forgotten it. */
    private void forceDeleteARunningPod() {
        Pod ghost = shop.pod(singleHolder());
        // Its rival must have started already, since a stopped kubelet starts nothing.
        String rival = rivals.pods().stream()
                .map(pod -> pod.getMetadata().getName())
                .filter(name -> !name.equals(ghost.getMetadata().getName()))
                .findFirst()
                .orElseThrow();
        Waits.until(
                "its rival is asking",
                () -> assertThat(shop.kubectl("logs", rival, "-c", "firn").run())
                        .contains("NoFreeWorker"));
        node.signalKubelet("STOP");
        try {
            shop.kubectl("delete", "pod", ghost.getMetadata().getName(), "--force", "--grace-period=0")
                    .run();
            // Long enough for its workerId to move on, if anything took the deletion for proof of its death.
            Waits.pass(Duration.ofSeconds(8));
            assertThat(singleHolder()).isEqualTo(ghost.getMetadata().getName());
            assertThat(node.onNode(
                                    "curl",
                                    "-s",
                                    ghost.getStatus().getPodIP() + ":7411/startupz",
                                    "-o",
                                    "/dev/null",
                                    "-w",
                                    "%{http_code}")
                            .run())
                    .isEqualTo("200");
        } finally {
            node.signalKubelet("CONT");
        }
        awaitSuccessorOf(ghost.getMetadata().getName());
    }

    private void deleteAllLeases() {
        cluster.kubectl("-n", Cluster.OPERATOR_NAMESPACE, "delete", "leases", "--all")
                .run();
        replaceHolders();
    }

    private void awaitSuccessorOf(String pod) {
        Waits.until("its workerId moves on", () -> {
            String successor = singleHolder();
            assertThat(successor).isNotEqualTo(pod);
            assertThat(shop.draw(successor, "single")).isPositive();
        });
    }

    private String singleHolder() {
        return holdersSince("single", 0).stream().findFirst().orElseThrow();
    }

    private List<String> holdersSince(String generator, long sinceMs) {
        return cluster.leases(shop.key(generator)).stream()
                .filter(lease -> lease.value().writtenAtMs() >= sinceMs)
                .flatMap(lease -> lease.value().holder().stream())
                .map(holder -> holder.pod().name())
                .toList();
    }

    private Map<String, Long> marks() {
        return Stream.concat(NAMES.stream(), SINGLE.stream())
                .collect(Collectors.toMap(
                        name -> name,
                        name -> cluster.ledger(shop.key(name)).allocation().highWaterMark()));
    }

    private long recoveries() {
        return shop.kubectl("get", "events", "--field-selector=reason=Recovered", "-o", "name")
                .run()
                .lines()
                .count();
    }

    private List<HasMetadata> firnObjects() {
        KubernetesClient client = cluster.client();
        List<HasMetadata> objects = new ArrayList<>();
        objects.addAll(client.resources(IdGenerator.class)
                .inNamespace(shop.name())
                .list()
                .getItems());
        objects.addAll(client.resources(SegmentPool.class)
                .inNamespace(shop.name())
                .list()
                .getItems());
        client.resources(IdLedger.class).list().getItems().stream()
                .filter(ledger -> ledger.key().namespace().equals(shop.name()))
                .forEach(objects::add);
        objects.addAll(client.leases()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withLabel(Leases.NAMESPACE_LABEL, shop.name())
                .list()
                .getItems());
        objects.addAll(client.configMaps()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withLabel(Leases.NAMESPACE_LABEL, shop.name())
                .list()
                .getItems());
        return objects;
    }
}
