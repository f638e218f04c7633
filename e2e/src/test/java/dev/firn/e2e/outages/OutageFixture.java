package dev.firn.e2e.outages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.RetryingCaller;
import dev.firn.e2e.harness.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** A cluster with the chart's defaults, three pools that count from 1, a generator, and two idle pods. */
final class OutageFixture implements AutoCloseable {
    static final List<String> POOLS = List.of("unbounded", "eight-digits", "int");
    static final String GENERATOR = "orders";
    static final List<String> NAMES = List.of("unbounded", "eight-digits", "int", GENERATOR);

    /** The pod that has drawn from every resource. */
    static final String HOLDER = "holder";

    /** The pod that has drawn nothing, so that only the ledgers keep it from old IDs. */
    static final String NEWCOMER = "newcomer";

    /** The operator's event about a resource that it put back in service. */
    record Recovered(Instant at, String message) {}

    record EtcdSnapshot(Path file, Instant takenAt) {}

    final Cluster cluster = Cluster.withChartDefaults();
    final Namespace shop = Namespace.create(cluster, "shop");
    final DrawnIds drawn = new DrawnIds();
    final RetryingCaller newcomer = new RetryingCaller(shop, NEWCOMER);

    OutageFixture() {
        shop.pool("unbounded", "{start: 1}");
        shop.pool("eight-digits", "{start: 1, max: 99999999}");
        shop.pool("int", "{start: 1, max: 2147483647}");
        shop.generator(GENERATOR, "{}");
        shop.startPools();
        shop.startPod(NEWCOMER, "*");
        shop.startPod(HOLDER, String.join(", ", NAMES));
        drawFromAll(HOLDER, 1);
    }

    EtcdSnapshot takeSnapshot(Path dir) {
        Path file = dir.resolve("snapshot.db");
        cluster.node().snapshot(file);
        return new EtcdSnapshot(file, Instant.now());
    }

    /**
     * Stops the operator and waits until the snapshot has this age. Restoring the snapshot brings the operator back.
     *
     * @return the pools' counters, which that restore will lose
     */
    Map<String, Long> stopOperatorUntilSnapshotAge(EtcdSnapshot snapshot, Duration age) {
        cluster.stopOperator();
        Map<String, Long> counters = counters();
        awaitWithNewcomerAsking(snapshot.takenAt().plus(age));
        return counters;
    }

    void assertGeneratorRecoversAboveItsDrawnIds() {
        long highestLost = drawn.highest(GENERATOR);
        assertThat(drawn.add(GENERATOR, newcomer.await(GENERATOR).answer())).isGreaterThan(highestLost);
        assertThat(awaitRecovered(GENERATOR).message()).contains("new grants start at");
    }

    void drawFromAll(String pod, int count) {
        NAMES.forEach(name -> drawn.draw(shop, pod, name, count));
    }

    Map<String, Long> counters() {
        return POOLS.stream().collect(Collectors.toMap(pool -> pool, shop::counter));
    }

    /** Lets time pass until shortly before the end, and then has the newcomer ask for every name. */
    void awaitWithNewcomerAsking(Instant end) {
        Waits.pass(Duration.between(Instant.now(), end.minusSeconds(5)));
        newcomer.start(NAMES);
        Waits.pass(Duration.between(Instant.now(), end));
    }

    /** When each of Kubernetes' own controllers became the leader. */
    String leadersSince() {
        return cluster.kubectl("-n", "kube-system", "get", "leases", "kube-controller-manager", "kube-scheduler")
                .with("-o", "jsonpath={..acquireTime}")
                .run();
    }

    /** The first, if there are several. */
    Recovered awaitRecovered(String name) {
        AtomicReference<String> events = new AtomicReference<>();
        Waits.until(name + " has recovered", () -> {
            events.set(shop.kubectl("get", "events", "--field-selector=reason=Recovered,involvedObject.name=" + name)
                    .with("--sort-by=.firstTimestamp", "-o")
                    .with("jsonpath={range .items[*]}{.firstTimestamp} {.message}{'\\n'}{end}")
                    .run());
            assertThat(events.get()).isNotEmpty();
        });
        String[] first = events.get().lines().findFirst().orElseThrow().split(" ", 2);
        return new Recovered(Instant.parse(first[0]), first[1]);
    }

    @Override
    public void close() {
        System.out.println(drawn.summary());
        cluster.close();
    }
}
