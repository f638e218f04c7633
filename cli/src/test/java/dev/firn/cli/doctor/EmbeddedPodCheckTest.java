package dev.firn.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.cluster.PodMode;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Window;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EmbeddedPodCheckTest {
    private static final Instant STARTED = Instant.parse("2027-01-01T00:00:00Z");
    private static final Pod POD = new KubernetesSerialization().unmarshal("""
            metadata: {name: app, namespace: shop, uid: mine, labels: {firn.dev/mode: embedded}}
            spec:
              containers:
                - name: app
                  args: [gateway]
                  env:
                    - {name: FIRN_OPERATOR_CA, value: PEM}
                    - {name: FIRN_IDS, value: "tickets=shop/tickets,orders=shop/orders"}
            status:
              conditions: [{type: Ready, status: "True"}]
              containerStatuses: [{state: {running: {startedAt: "2027-01-01T00:00:00Z"}}}]
            """, Pod.class);

    @Test
    void anApplicationIsNoGatewayJustByItsArgument() {
        assertThat(PodMode.of(POD)).contains(PodMode.Embedded);
    }

    @Test
    void warnsOfAPodWithNoWorkerIdOnceItHasHadTimeToConnect() {
        assertThat(check("another", 60, "")).isEmpty();
        assertThat(check("mine", 180, "")).isEmpty();
        assertThat(check("another", 180, "").orElseThrow().cause()).contains("holds no workerId of shop/orders");
    }

    @Test
    void aLogThatAsksForTheArtifactIsAProblemAtOnce() {
        assertThat(check("another", 1, "Add dev.firn:firn-embedded.").map(Finding::severity))
                .contains(Finding.Severity.Problem);
        assertThat(check("another", 1, "at dev.firn.embedded.X ~[firn-embedded.jar]"))
                .isEmpty();
    }

    private static Optional<Finding> check(String holderUid, int ageSeconds, String log) {
        long startMs = STARTED.toEpochMilli();
        WorkerLease lease = new WorkerLease(
                "uid",
                Optional.of(new Holder(new Holder.Pod("shop", "app", holderUid), "0".repeat(32))),
                new Window(0, startMs, startMs + 600_000),
                startMs);
        return new EmbeddedPodCheck(
                        (pod, container) -> log,
                        Map.of(new ResourceKey("shop", "orders"), List.of(new Stored<>("uid", "1", lease))),
                        STARTED.plusSeconds(ageSeconds))
                .check(new AnnotatedPod(POD));
    }
}
