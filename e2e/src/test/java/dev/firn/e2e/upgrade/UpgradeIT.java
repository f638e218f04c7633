package dev.firn.e2e.upgrade;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Release;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.settings.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Upgrades from the release in the folder {@code firn.previousRelease}, rolls back, and upgrades again. Pods of both
 * releases draw throughout, with short leases and small ranges so that they need the operator all the time.
 */
class UpgradeIT {
    private static final String PREVIOUS_TAG = "previous";
    private static final List<String> POOLS = List.of("tickets", "bounded", "dated");
    private static final List<String> NAMES = List.of("orders", "tickets", "bounded", "dated");
    private static final long STEP = 10_000;
    private static final int PODS = 4;

    /** The most that a sidecar keeps of one pool. */
    private static final int MAX_BUFFERED_RANGES = 16;

    /** Longer than the time between an idle sidecar's check-ins. */
    private static final Duration STAGE = Duration.ofSeconds(75);

    private Cluster cluster;
    private Namespace shop;
    private Collector collector;
    private Workload app;

    @Test
    void anUpgradeAndARollbackRepeatNothingSkipNothingAndFailNoRequest(@TempDir Path dir) {
        try (Cluster own = Cluster.withoutChart()) {
            cluster = own;
            installPrevious(dir);
            declareAndDraw();

            try (LedgerVersions ledgers = new LedgerVersions(cluster)) {
                upgrade();
                shop.startPod("idle", "idle");
                assertThat(shop.draw("idle", "idle")).isEqualTo(1);
                drawWithOneMorePod(Release.VERSION);

                cluster.helm("rollback", "firn", "--wait").run();
                awaitOperators(PREVIOUS_TAG);
                drawWithOneMorePod(PREVIOUS_TAG);
                assertThat(shop.draw("idle", "idle")).isEqualTo(2);

                upgrade();
                drawWithOneMorePod(Release.VERSION);
                assertThat(shop.draw("idle", "idle")).isEqualTo(3);
                app.scale(0);

                CollectedAnswers collected = collector.collect();
                collected.assertUniqueAndRising();
                assertThat(collected.failures()).isEmpty();
                assertThat(collected.pods()).isEqualTo(PODS);
                assertNoRecovery(ledgers);
                POOLS.forEach(pool -> assertMovedOnlyByGrants(pool, ledgers.of(shop.key(pool)), collected));
                assertThat(ledgers.of(shop.key("bounded")))
                        .extracting(it ->
                                ((RangeAllocation) it.allocation()).settings().maxRate())
                        .containsOnly(10_000L);
            }
        }
    }

    /** Two releases may have one version, so the earlier one's images get a tag of their own. */
    private void installPrevious(Path dir) {
        Release previous = Release.unpack(
                Path.of(requireNonNull(System.getProperty("firn.previousRelease"), "run e2e/upgrade")), dir);
        for (String image : List.of("operator", "sidecar")) {
            String name = "localhost/firn-" + image + ":";
            cluster.backend().load(previous.image(image));
            cluster.node()
                    .onNode("ctr", "images", "tag", name + previous.version(), name + PREVIOUS_TAG)
                    .run();
            cluster.backend().load(cluster.release().image(image));
        }
        cluster.installExactly(previous, "image.tag=" + PREVIOUS_TAG);
    }

    private void declareAndDraw() {
        String step = "step: {max: " + STEP + "}";
        shop = Namespace.create(cluster, "shop");
        shop.generator("orders", "{leaseDuration: 30s}");
        shop.pool("tickets", "{start: 1, " + step + "}");
        // Declared under this release, it would get 12 IDs a second, which the pods would soon outrun.
        shop.pool("bounded", "{start: 1, max: 99999999, " + step + "}");
        shop.pool("dated", "{" + step + "}");
        // Its first grant comes only after the upgrade.
        shop.pool("idle", "{start: 1}");
        shop.awaitCondition(Kind.SegmentPool, "idle", "Granting");
        collector = Collector.start(shop);
        app = Workload.deploy(shop, "app", NAMES, 500, 1, collector);
        app.awaitPods(1, 1);
        collector.awaitFreshIds(app, NAMES);
    }

    private void upgrade() {
        cluster.helm("upgrade", "firn", cluster.release().chart(), "--reset-then-reuse-values", "--wait")
                .with("--set=image.tag=" + Release.VERSION)
                .run();
        awaitOperators(Release.VERSION);
    }

    private void awaitOperators(String tag) {
        cluster.awaitOperators(2);
        assertThat(cluster.operators())
                .allMatch(pod -> pod.getSpec().getContainers().get(0).getImage().endsWith(":" + tag));
    }

    private void drawWithOneMorePod(String sidecarTag) {
        List<String> earlier = app.readyPods();
        app.scale(earlier.size() + 1);
        assertThat(app.pods())
                .filteredOn(pod -> !earlier.contains(pod.getMetadata().getName()))
                .singleElement()
                .matches(pod ->
                        pod.getSpec().getInitContainers().get(0).getImage().endsWith(":" + sidecarTag));
        Waits.pass(STAGE);
        collector.awaitFreshIds(app, NAMES);
    }

    private void assertNoRecovery(LedgerVersions ledgers) {
        assertThat(shop.kubectl("get", "events", "--field-selector=reason=Recovered", "-o", "name")
                        .run())
                .isEmpty();
        for (String name : List.of("orders", "tickets", "bounded", "dated", "idle")) {
            assertThat(ledgers.of(shop.key(name)))
                    .as(name)
                    .allMatch(it ->
                            it.recoveryCause() == Ledger.RecoveryCause.None && it.declared() && !it.isUnconfirmed());
        }
        assertThat(ledgers.of(shop.key("orders")).stream()
                        .map(it -> it.allocation().lowWaterMark())
                        .distinct())
                .as("the generator's fence")
                .hasSize(1);
    }

    /** One write serves each pod one step at most. What was granted and not drawn is what the pods still held. */
    private static void assertMovedOnlyByGrants(String pool, List<Ledger> versions, CollectedAnswers collected) {
        long[] counters = versions.stream()
                .mapToLong(it -> it.allocation().highWaterMark())
                .toArray();
        long largestMove = IntStream.range(1, counters.length)
                .mapToLong(i -> counters[i] - counters[i - 1])
                .max()
                .orElseThrow();
        long granted = counters[counters.length - 1] - collected.ids(pool).min().orElseThrow() + 1;
        long undrawn = granted - collected.ids(pool).count();
        System.out.printf(
                "%s: %d IDs granted, %d of them not drawn; the largest of %d writes moved the counter by %d.%n",
                pool, granted, undrawn, counters.length, largestMove);
        assertThat(largestMove).as(pool).isBetween(1L, PODS * STEP);
        assertThat(undrawn).as(pool).isBetween(0L, PODS * MAX_BUFFERED_RANGES * STEP);
    }
}
