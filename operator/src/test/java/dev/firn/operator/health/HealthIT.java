package dev.firn.operator.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.settings.Kind;
import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import dev.firn.operator.testing.Training;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthIT {
    private static final List<String> PROBES = List.of("/healthz", "/healthz/live", "/healthz/ready");

    /** The outage lasts longer than the limits of the heartbeat check and the listener check. */
    @Test
    void aReplicaStaysLiveAndReadyThroughAnOutageOfTheApiServer() throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = Replica.packaged(api)) {
            Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");
            assertThat(replica.get("/healthz/live")).contains("heartbeats", "informers", "listeners");

            api.shutDown();

            Duration outage = HeartbeatCheck.STALL_LIMIT.plusSeconds(30);
            await().during(outage)
                    .atMost(outage.plusSeconds(20))
                    .pollInterval(Duration.ofSeconds(2))
                    .untilAsserted(() -> assertThat(PROBES).map(replica::status).containsOnly(200));
        }
    }

    /** No real API server would store this LimitRange, but it is one way to stop an informer for good. */
    @Test
    void aStoppedInformerFailsEveryProbe() throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = Replica.packaged(api)) {
            api.post("/api/v1/namespaces/shop/limitranges", """
                    {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "odd"}, "spec": {"limits": 5}}""");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(PROBES).map(replica::status).containsOnly(503));
            assertThat(replica.get("/healthz")).contains("heartbeats/LimitRange");
        }
    }
}
