package dev.firn.operator.grant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.crds.Leases;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import dev.firn.operator.testing.Training;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HangUpIT {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final CompletableFuture<Void> creatingALease = new CompletableFuture<>();
    private final CompletableFuture<Void> goAhead = new CompletableFuture<>();

    @Test
    void aPodThatHangsUpWhileItIsServedIsLeftHoldingNothing() throws IOException {

        try (StandInApiServer api = new StandInApiServer(this::stallTheFirstLease);
                Replica replica = Replica.packaged(api)) {
            ResourceKey orders = Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");
            Runnable hangUp = replica.askWithoutWaiting(Training.firstGrant(orders));
            await().atMost(TIMEOUT).until(creatingALease::isDone);

            hangUp.run();
            await().atMost(TIMEOUT).until(() -> replica.get("/metrics").contains("outcome=\"Overloaded\""));
            goAhead.complete(null);

            await().atMost(TIMEOUT)
                    .untilAsserted(() -> assertThat(api.client()
                                    .leases()
                                    .inNamespace(Replica.NAMESPACE)
                                    .list()
                                    .getItems())
                            .map(Leases::stored)
                            .singleElement()
                            .satisfies(lease -> {
                                assertThat(WorkerLease.isBlank(lease)).isFalse();
                                assertThat(lease.value().holder()).isEmpty();
                            }));
        }
    }

    private void stallTheFirstLease(String request) {
        if (request.matches("POST .*/leases .*")) {
            creatingALease.complete(null);
            goAhead.completeOnTimeout(null, TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
    }
}
