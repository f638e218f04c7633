package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeletionIT {
    /** Small ranges, so that running pods keep needing the operator. */
    private static final String POOL = "{start: 1, step: {max: 2000}}";

    private static final List<String> NAMES = List.of("orders", "tickets");

    @Test
    void aPoolContinuesAfterItOrItsNamespaceIsDeleted() {
        Namespace shop = Namespace.create("deletion");
        shop.pool("tickets", POOL);
        shop.startPod("first", "tickets");
        assertThat(shop.draw("first", "tickets")).isEqualTo(1);

        shop.kubectl("delete", "segpool/tickets").run();
        Waits.until(
                "grants stop",
                () -> assertThat(shop.get("first", "/v1/ids/tickets?count=5000"))
                        .contains("UnknownResource"));
        long reserved = counter(shop);
        shop.pool("tickets", POOL);
        shop.startPod("second", "tickets");
        assertThat(shop.draw("second", "tickets")).isGreaterThan(reserved);

        shop.cluster().kubectl("delete", "namespace", shop.name()).run();
        long reservedInAll = counter(shop);
        assertThat(reservedInAll).isGreaterThan(reserved);
        try (Namespace again = Namespace.create("deletion")) {
            again.pool("tickets", POOL);
            again.startPod("third", "tickets");
            assertThat(again.draw("third", "tickets")).isGreaterThan(reservedInAll);
        }
    }

    @Test
    void runningPodsContinueThroughAnUninstallAndAReinstall() {
        try (Namespace shop = Namespace.create("reinstall")) {
            shop.generator("orders", "{leaseDuration: 20s}");
            shop.pool("tickets", POOL);
            Collector collector = Collector.start(shop);
            Workload app = Workload.deploy(shop, "app", NAMES, 1_000, 2, collector);
            app.awaitPods(2, 2);
            collector.awaitFreshIds(app, NAMES);
            List<String> survivors = app.readyPods();

            try {
                shop.cluster().uninstall();
                assertThat(shop.kubectl("get", "firn", "-o", "name").run().lines())
                        .hasSize(2);
                Waits.until(
                        "the buffers run dry",
                        () -> survivors.forEach(pod -> assertThat(shop.get(pod, "/v1/ids/tickets?count=5000"))
                                .contains("OperatorUnavailable")));
            } finally {
                shop.cluster().install();
            }

            app.scale(3);
            collector.awaitFreshIds(app, NAMES);
            assertThat(app.readyPods()).containsAll(survivors);
            collector.collect().assertUniqueAndRising();
        }
    }

    private static long counter(Namespace shop) {
        return shop.cluster().ledger(shop.key("tickets")).allocation().highWaterMark();
    }
}
