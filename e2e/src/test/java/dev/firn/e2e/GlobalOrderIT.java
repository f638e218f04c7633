package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.GatewayRelease;
import dev.firn.e2e.harness.JavaToolbox;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.programs.HistoryRecorder;
import dev.firn.model.settings.Kind;
import dev.firn.model.testing.OrderChecker;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Records what callers get from three gateway replicas while the holder of the ordering lease is killed, frozen, cut
 * off and replaced. A pool with no such lease goes through the same, to show that the checker can fail.
 */
class GlobalOrderIT {
    private static final String GLOBAL = "global";
    private static final String PER_HOLDER = "per-holder";
    private static final Duration PAST_THE_LEASE = Duration.ofSeconds(12);

    /** One line of {@link HistoryRecorder}. */
    private record Call(String pool, String replica, long startNs, long endNs, List<Long> ids) {
        static Call parse(String line) {
            String[] words = line.split(" ", -1);
            return new Call(
                    words[0],
                    words[1],
                    Long.parseLong(words[2]),
                    Long.parseLong(words[3]),
                    Stream.of(words).skip(4).map(Long::valueOf).toList());
        }
    }

    private final Cluster cluster = Cluster.shared();
    private final LocalBackend node = cluster.node();

    @AutoClose
    private final Namespace shop = Namespace.create("global-order");

    private GatewayRelease gateway;

    @Test
    void noFaultBreaksTheOrderOfAGlobalPool() {
        shop.pool(GLOBAL, "{start: 1, ordering: Global}");
        shop.pool(PER_HOLDER, "{start: 1}");
        gateway = GatewayRelease.install(shop, GLOBAL + "," + PER_HOLDER, "replicas=3", "drainSeconds=2");
        startRecorder();
        awaitService();
        renewalsWriteNoStatusAndNoEvent();
        doctorReportsOnlyPodsThatAreNoGateways();

        inject("holder killed", () -> node.signal(holder(), "KILL"));
        inject("holder frozen", () -> {
            Pod frozen = holder();
            node.signal(frozen, "STOP");
            try {
                awaitServiceWithout(frozen);
            } finally {
                node.signal(frozen, "CONT");
            }
        });
        inject("holder cut off from the operator", () -> {
            Pod holder = holder();
            node.whileCutOff(holder, cluster.operators(), () -> awaitServiceWithout(holder));
        });
        inject("holder cut off from the other replicas", () -> {
            Pod holder = holder();
            node.whileCutOff(holder, replicasBut(holder), () -> Waits.pass(PAST_THE_LEASE));
        });
        inject("holder cut off from all but its callers", () -> {
            Pod holder = holder();
            List<Pod> others = Stream.concat(cluster.operators().stream(), replicasBut(holder).stream())
                    .toList();
            node.whileCutOff(holder, others, () -> awaitServiceWithout(holder));
        });
        inject(
                "operator cut off",
                () -> node.whileCut("forward", Cluster.GRANT_PORT, () -> Waits.pass(PAST_THE_LEASE)));
        inject("rollout", gateway::restart);

        List<Call> history = calls("cat");
        assertThat(check(history, GLOBAL)).isEmpty();
        assertThat(check(history, PER_HOLDER)).isPresent();
    }

    /** Fails on a repeated ID or a batch that does not rise, and returns a violation of the order between calls. */
    private static Optional<String> check(List<Call> history, String pool) {
        List<Call> calls =
                history.stream().filter(call -> call.pool.equals(pool)).toList();
        OrderChecker checker = new OrderChecker();
        for (Call call : calls) {
            assertThat(call.ids).isSorted();
            checker.record(call.startNs, call.endNs, call.ids.get(0), call.ids.get(call.ids.size() - 1));
        }
        List<Long> ids = calls.stream().flatMap(call -> call.ids.stream()).toList();
        assertThat(ids.stream().distinct().count())
                .as("distinct IDs of " + pool)
                .isEqualTo(ids.size());
        Optional<String> violation = checker.violation();
        System.out.printf(
                "%s: %d calls to %d replicas, %d IDs, %s%n",
                pool,
                calls.size(),
                calls.stream().map(Call::replica).distinct().count(),
                ids.size(),
                violation.orElse("no violation"));
        return violation;
    }

    /** The Service lists replicas that are not ready too, since a caller's connection may outlast their readiness. */
    private void startRecorder() {
        shop.apply("""
                {apiVersion: v1, kind: Service, metadata: {name: replicas},
                 spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/name: firn-gateway}}}""");
        cluster.loadJavaToolbox();
        String command = JavaToolbox.command(HistoryRecorder.class, List.of());
        shop.apply(JavaToolbox.podManifest(
                "recorder",
                Map.of(),
                Map.of(),
                String.join(" ", command, "/work/history", "replicas", GatewayRelease.KEY, GLOBAL, PER_HOLDER)));
    }

    private void renewalsWriteNoStatusAndNoEvent() {
        shop.awaitCondition(Kind.SegmentPool, GLOBAL, "Granting");
        String version = "jsonpath={.metadata.resourceVersion}";
        Command events = shop.kubectl(
                "get",
                "events",
                "--field-selector=involvedObject.name=" + GLOBAL,
                "-o",
                "jsonpath={..resourceVersion}");
        String eventsBefore = events.run();
        Set<String> ledgerVersions = new HashSet<>();
        Set<String> poolVersions = new HashSet<>();
        Waits.until("the lease has been renewed several times", () -> {
            ledgerVersions.add(
                    cluster.kubectl("get", "idledger", shop.key(GLOBAL).ledgerName(), "-o", version)
                            .run());
            poolVersions.add(
                    shop.kubectl("get", "segmentpool", GLOBAL, "-o", version).run());
            assertThat(ledgerVersions).hasSizeGreaterThan(6);
        });
        // The status shows the counter, which may be brought up to date once in this time.
        assertThat(poolVersions).hasSizeLessThan(3);
        assertThat(events.run()).isEqualTo(eventsBefore);
    }

    private void doctorReportsOnlyPodsThatAreNoGateways() {
        shop.creatingPod("with-sidecar", GLOBAL).run();
        assertThat(shop.firn("doctor").attempt().out())
                .contains(
                        "Problem: pod global-order/with-sidecar\n  It lists global-order/global, which has ordering: Global")
                .doesNotContain("pod global-order/" + GatewayRelease.NAME);
        shop.kubectl("delete", "pod", "with-sidecar", "--wait=false").run();
    }

    private void inject(String fault, Runnable action) {
        System.out.println(Instant.now() + " " + fault);
        action.run();
        awaitService();
    }

    private void awaitService() {
        Waits.until(
                "three replicas are ready",
                () -> assertThat(gateway.pods()).hasSize(3).allMatch(Namespace::isReady));
        awaitNewCalls(gateway.pods());
    }

    private void awaitServiceWithout(Pod earlier) {
        Waits.until(
                "the lease moves on",
                () -> assertThat(holder().getMetadata().getUid())
                        .isNotEqualTo(earlier.getMetadata().getUid()));
        awaitNewCalls(replicasBut(earlier));
    }

    /** Waits until each of these replicas has answered a call that begins from now on. */
    private void awaitNewCalls(List<Pod> replicas) {
        Waits.until(
                "the recorder has begun",
                () -> assertThat(calls("busybox tail -n 1")).isNotEmpty());
        long sinceNs = calls("busybox tail -n 1").get(0).endNs;
        Waits.until(
                "each replica serves the global pool",
                () -> assertThat(calls("busybox tail -n 2000").stream()
                                .filter(call -> call.pool.equals(GLOBAL) && call.startNs > sinceNs)
                                .map(Call::replica)
                                .distinct())
                        .containsAll(replicas.stream()
                                .map(pod -> pod.getStatus().getPodIP())
                                .toList()));
    }

    private List<Call> calls(String reader) {
        return shop.exec("recorder", reader + " /work/history")
                .run()
                .lines()
                .map(Call::parse)
                .toList();
    }

    private Pod holder() {
        JsonNode status = cluster.client()
                .getKubernetesSerialization()
                .unmarshal(shop.firn("status", GLOBAL, "-o", "json").run(), JsonNode.class);
        return shop.pod(
                status.requiredAt("/resources/0/orderingLease/pod").asText().replace(shop.name() + "/", ""));
    }

    private List<Pod> replicasBut(Pod pod) {
        return gateway.pods().stream()
                .filter(other ->
                        !other.getMetadata().getUid().equals(pod.getMetadata().getUid()))
                .toList();
    }
}
