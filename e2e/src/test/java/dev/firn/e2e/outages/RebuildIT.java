package dev.firn.e2e.outages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.Namespace;
import dev.firn.model.settings.Kind;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The README's manifests are applied again where their ledgers are gone, and no pod that drew before still runs. */
class RebuildIT {
    private static final List<String> NAMES = List.of("orders", "tickets");
    private static final int BATCH = 5_000;

    private final DrawnIds drawn = new DrawnIds();
    private Cluster cluster;
    private Namespace shop;

    @BeforeEach
    void drawInAFirstCluster() {
        startCluster();
        applyManifests();
        shop.startPools();
        shop.startPod("before", "orders, tickets");
        NAMES.forEach(name -> drawn.draw(shop, "before", name, BATCH));
        shop.kubectl("delete", "pod/before").run();
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void afterTheCrdsAreDeletedEachResourceIsHeldUntilItIsRecovered() {
        long lostCounter = shop.counter("tickets");
        cluster.kubectl("delete", "crd", "idgenerators.firn.dev", "segmentpools.firn.dev", "idledgers.firn.dev")
                .run();
        cluster.installExactly(cluster.release());
        applyManifests();

        shop.startPod("after", "*");
        for (String name : List.of("tickets", "orders")) {
            assertThat(drawn.drawUnlessHeld(shop, "after", name, BATCH)).contains("LedgerReplaced");
        }
        assertThat(shop.awaitCondition(Kind.SegmentPool, "tickets", "LedgerReplaced"))
                .contains("firn recover tickets -n shop");
        assertThat(shop.awaitCondition(Kind.IdGenerator, "orders", "LedgerReplaced"))
                .contains("firn recover orders -n shop");
        assertThat(shop.firn("start", "tickets").attempt().err()).contains("firn recover");

        System.out.println(shop.firn("recover", "--all").run());
        assertThat(drawInANewPod()).isGreaterThan(lostCounter);
    }

    @Test
    void inANewClusterThePoolWaitsToBeToldWhereItMayBegin() {
        cluster.close();
        startCluster();
        applyManifests();

        shop.startPod("after", "*");
        assertThat(drawn.drawUnlessHeld(shop, "after", "tickets", BATCH)).contains("StartUnconfirmed");
        assertThat(shop.awaitCondition(Kind.SegmentPool, "tickets", "StartUnconfirmed"))
                .contains("firn start tickets -n shop", "--above");

        long highest = drawn.highest("tickets");
        shop.firn("start", "tickets", "--above=" + highest).run();
        shop.kubectl("delete", "pod/after").run();
        assertThat(drawInANewPod()).isGreaterThan(highest);
    }

    /** Returns the first ticket. */
    private long drawInANewPod() {
        shop.startPod("new", "orders, tickets");
        drawn.draw(shop, "new", "orders", BATCH);
        long ticket = drawn.draw(shop, "new", "tickets", BATCH);
        System.out.println(drawn.summary());
        return ticket;
    }

    private void startCluster() {
        cluster = Cluster.withChartDefaults();
        shop = Namespace.create(cluster, "shop");
    }

    private void applyManifests() {
        shop.kubectl("apply", "-f", "examples/shop.yaml").run();
    }
}
