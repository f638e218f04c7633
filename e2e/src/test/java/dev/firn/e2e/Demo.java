package dev.firn.e2e;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Workload;
import java.util.List;

/** What {@code e2e/demo} runs. */
public final class Demo {
    private static final List<String> NAMES = List.of("orders", "tickets");

    private Demo() {}

    public static void main(String[] args) {
        System.out.println("Starting a cluster and installing the chart.");
        Namespace shop = Namespace.create("shop");
        shop.kubectl("apply", "-f", "examples/shop.yaml").run();
        Collector collector = Collector.start(shop);
        Workload checkout = Workload.deploy(shop, "checkout", NAMES, 1_000, 1, collector);
        for (int replicas : List.of(1, 8, 2, 8)) {
            System.out.println("Scaling the application to " + replicas + ".");
            checkout.scale(replicas);
            collector.awaitFreshIds(checkout, NAMES);
        }
        System.out.println(shop.kubectl("get", "firn").run());
        System.out.println(shop.cluster()
                .kubectl("-n", Cluster.OPERATOR_NAMESPACE, "get", "leases")
                .run());
        checkout.scale(0);
        CollectedAnswers collected = collector.collect();

        System.out.println("Tearing down.");
        shop.cluster().close();
        System.out.println(collected.summary());
        System.exit(collected.duplicates() == 0 ? 0 : 1);
    }
}
