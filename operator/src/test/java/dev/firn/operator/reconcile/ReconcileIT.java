package dev.firn.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Kind;
import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import dev.firn.operator.testing.Training;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ReconcileIT {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final List<String> requests = new CopyOnWriteArrayList<>();

    @Test
    void eachKindIsWatchedOnce() throws IOException {
        try (StandInApiServer api = new StandInApiServer(requests::add);
                Replica replica = Replica.packaged(api)) {
            Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");

            assertThat(requests)
                    .filteredOn(request -> request.contains("watch=true"))
                    .map(request -> request.replaceFirst(".*/(\\w+)\\?.*", "$1"))
                    .containsExactlyInAnyOrder(
                            "idgenerators",
                            "segmentpools",
                            "idledgers",
                            "leases",
                            "configmaps",
                            "limitranges",
                            "resourcequotas");
        }
    }

    @Test
    void unreadableObjectsStopNeitherAListNorAWatch() throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {})) {
            postUnreadable(api, "listed");
            try (Replica replica = Replica.packaged(api)) {
                postUnreadable(api, "watched");

                Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");
                assertThat(replica.status("/healthz")).isEqualTo(200);
                for (String name : List.of("listed", "watched")) {
                    awaitStatus(api, name, "InvalidSpec", "cannot read this object");
                    assertThat(replica.ask(Training.firstGrant(new ResourceKey("shop", name))))
                            .isInstanceOf(Refusal.class);
                }
                assertThat(api.client().raw("/apis/firn.dev/v1alpha1/idledgers"))
                        .contains("shop.orders")
                        .doesNotContain("shop.listed", "shop.watched");
            }
        }
    }

    @Test
    void aRejectedWriteIsReportedInTheStatusAndRetriedUntilItSucceeds() throws IOException {
        try (StandInApiServer api = new StandInApiServer(requests::add);
                Replica replica = Replica.packaged(api)) {
            api.fail("POST .*/idledgers .*", 403, Duration.ofMillis(1));
            Training.create(api, Kind.IdGenerator, "orders", "{}");

            awaitStatus(api, "orders", "StoreUnavailable", "IdLedger shop.orders: failed on cue");
            // By default, the SDK would give up after five retries.
            await().atMost(TIMEOUT)
                    .until(() -> requests.stream()
                                    .filter(it -> it.matches("POST .*/idledgers .*"))
                                    .count()
                            > 7);
            assertThat(replica.status("/healthz")).isEqualTo(200);

            api.stopFailing();
            awaitStatus(api, "orders", "Granting");
        }
    }

    private static void awaitStatus(StandInApiServer api, String name, String... texts) {
        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(api.statusPatches())
                        .anySatisfy(patch ->
                                assertThat(patch).contains('"' + name + '"').contains(texts)));
    }

    private static void postUnreadable(StandInApiServer api, String name) {
        String object = """
                {"apiVersion": "firn.dev/v1alpha1", "kind": "%s", "metadata": {"name": "%s"}, "spec": %s}""";
        api.post(
                "/apis/firn.dev/v1alpha1/namespaces/shop/idgenerators",
                object.formatted("IdGenerator", name, "{\"aliases\": {}}"));
        api.post("/apis/firn.dev/v1alpha1/idledgers", object.formatted("IdLedger", "other." + name, "[]"));
        api.post("/apis/firn.dev/v1alpha1/idledgers", object.formatted("IdLedger", "no-namespace-" + name, "{}"));
    }
}
