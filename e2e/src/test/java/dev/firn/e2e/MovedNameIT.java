package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.Namespace;
import dev.firn.model.settings.Kind;
import org.junit.jupiter.api.Test;

/** A name moves from one resource to another, and its callers see no ID twice. */
class MovedNameIT {
    private final DrawnIds drawn = new DrawnIds();

    @Test
    void aRenamedPoolContinuesAboveItsOldName() {
        try (Namespace shop = Namespace.create("renamed")) {
            shop.pool("tickets", "{start: 1}");
            shop.startPod("before", "tickets");
            drawn.draw(shop, "before", "tickets", 3);

            shop.pool("passes", "{start: 1, aliases: [tickets]}");
            assertThat(shop.awaitCondition(Kind.SegmentPool, "passes", "NameTaken"))
                    .contains("renamed/tickets");
            shop.kubectl("delete", "segpool/tickets").run();
            shop.awaitCondition(Kind.SegmentPool, "passes", "Granting");

            shop.startPod("after", "tickets");
            assertThat(drawn.draw(shop, "after", "tickets", 3)).isGreaterThan(shop.counter("tickets"));
            drawn.draw(shop, "before", "tickets", 3);
        }
    }

    /** Both pods have workerId 0, so only time keeps them apart. */
    @Test
    void aRenamedGeneratorContinuesAboveWhatItsOldNamesPodsMayStillIssue() {
        try (Namespace shop = Namespace.create("renamed-generator")) {
            shop.generator("orders", "{workers: {max: 0}, leaseDuration: 3m}");
            shop.startPod("before", "orders");

            shop.kubectl("delete", "idgen/orders").run();
            shop.generator("purchases", "{workers: {max: 0}, leaseDuration: 3m, aliases: [orders]}");
            shop.awaitCondition(Kind.IdGenerator, "purchases", "Granting");

            shop.startPod("after", "orders");
            long first = drawn.draw(shop, "after", "orders", 1);
            assertThat(drawn.draw(shop, "before", "orders", 1)).isLessThan(first);
        }
    }
}
