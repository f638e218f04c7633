package dev.firn.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.crds.FirnResource;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Kind;
import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import dev.firn.operator.testing.Training;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MetricsIT {
    @Test
    void exportsExactlyTheDocumentedSeriesAndDropsThoseOfADeletedResource() throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = Replica.packaged(api)) {
            ResourceKey orders = Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");
            Training.declare(api, replica, Kind.SegmentPool, "tickets", "{maxRate: 1000}");
            assertThat(replica.ask(Training.firstGrant(orders))).isInstanceOf(WorkerGrant.class);
            assertThat(replica.status("/no/such/path")).isEqualTo(404);

            await().untilAsserted(() -> assertThat(replica.get("/metrics"))
                    .contains(
                            "firn_workers_leased{resource=\"shop/orders\",} 1.0",
                            "firn_workers{resource=\"shop/orders\",} 1024.0",
                            "firn_recoveries_total{resource=\"shop/orders\",} 0.0",
                            "firn_pool_max_ids_per_second{resource=\"shop/tickets\",} 1000.0",
                            "firn_operator_requests_total{outcome=\"Served\",}"));
            assertThat(matches(replica, "# TYPE (.*)"))
                    .containsExactlyInAnyOrder(
                            "firn_held gauge",
                            "firn_workers gauge",
                            "firn_workers_leased gauge",
                            "firn_layout_end_timestamp_seconds gauge",
                            "firn_pool_used_ratio gauge",
                            "firn_pool_max_ids_per_second gauge",
                            "firn_recoveries_total counter",
                            "firn_heartbeat_age_seconds gauge",
                            "firn_operator_requests_total counter",
                            "firn_operator_request_duration_seconds histogram");
            assertThat(matches(replica, "le=\"(.*?)\""))
                    .containsExactly("0.005", "0.025", "0.1", "0.5", "2.5", "10.0", "+Inf");

            FirnResource.at(api.client(), Kind.IdGenerator, orders).delete();
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() ->
                            assertThat(matches(replica, "resource=\"(.*?)\"")).containsOnly("shop/tickets"));
        }
    }

    private static List<String> matches(Replica replica, String pattern) {
        return Pattern.compile(pattern)
                .matcher(replica.get("/metrics"))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
