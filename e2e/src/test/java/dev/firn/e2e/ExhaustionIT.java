package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.LeaseHistory;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExhaustionIT {
    private static final List<String> NAMES = List.of("orders");

    @Test
    void podsBeyondTheWorkerIdsWaitTheirTurn() {
        try (Namespace shop = Namespace.create("exhaustion");
                LeaseHistory leases = new LeaseHistory(shop.cluster(), shop.key("orders"))) {
            shop.generator("orders", "{workers: {min: 0, max: 3}}");
            Collector collector = Collector.start(shop);
            Workload app = Workload.deploy(shop, "app", NAMES, 5_000, 6, collector);
            app.awaitPods(6, 4);
            List<String> waiting = app.waitingPods();
            waiting.forEach(pod -> shop.awaitDescription(
                    "pod/" + pod, "NoFreeWorker", "All 4 workerIds of exhaustion/orders are leased", "spec.workers"));
            app.awaitPods(6, 4);

            // Taken out of the Deployment, the two have no new pods to compete with when it shrinks.
            collector.awaitFreshIds(app, NAMES);
            shop.kubectl("label", "pods", "--overwrite")
                    .with(waiting.toArray(String[]::new))
                    .with("app=waiter")
                    .run();
            app.scale(2);
            waiting.forEach(shop::awaitReady);
            collector.awaitFreshIds(new Workload(shop, "waiter"), NAMES);
            shop.kubectl("delete", "pods", "-l", "app=waiter").run();

            app.scale(4);
            for (int replaced = 0; replaced < 30; replaced += 4) {
                collector.awaitFreshIds(app, NAMES);
                shop.kubectl("delete", "pods", "-l", "app=app").run();
                app.awaitPods(4, 4);
            }
            collector.awaitFreshIds(app, NAMES);
            app.scale(0);

            CollectedAnswers collected = collector.collect();
            collected.assertUniqueAndRising();
            assertThat(collected.failures()).isEmpty();
            assertThat(collected.pods()).isGreaterThanOrEqualTo(6 + 30);
            collected.answers("orders").forEach(leases::assertCovers);
            assertThat(shop.cluster().leases(shop.key("orders"))).hasSize(4);
        }
    }
}
