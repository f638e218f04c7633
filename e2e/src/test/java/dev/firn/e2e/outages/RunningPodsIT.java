package dev.firn.e2e.outages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A pool's floor is raised, or its ledger is lost, while idle pods hold its ranges. Each test has its own namespace. */
class RunningPodsIT {
    private static final Duration FLOOR_IN_EFFECT_WITHIN = Duration.ofSeconds(90);
    private static final String POOL = "tickets";
    private static final long FLOOR = 1_000_000;

    private static Cluster cluster;

    private final DrawnIds drawn = new DrawnIds();

    @BeforeAll
    static void start() {
        cluster = Cluster.withChartDefaults();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aRaisedStartVoidsTheirRanges() {
        Namespace shop = withPoolAndPod("raised", "{start: 1}");
        assertThat(drawn.draw(shop, "web", POOL, 1)).isLessThan(FLOOR);

        shop.pool(POOL, "{start: " + FLOOR + "}");
        shop.awaitCondition(Kind.SegmentPool, POOL, "Granting");
        Waits.pass(FLOOR_IN_EFFECT_WITHIN);
        assertThat(drawn.draw(shop, "web", POOL, 1)).isGreaterThanOrEqualTo(FLOOR);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void startAboveReturnsOnceTheirRangesAreVoid() {
        Namespace shop = withPoolAndPod("above", "{start: 1}");
        assertThat(drawn.draw(shop, "web", POOL, 1)).isLessThan(FLOOR);

        assertThat(shop.firn("start", POOL, "--above=" + FLOOR).run()).contains("has taken effect");
        assertThat(drawn.draw(shop, "web", POOL, 1)).isGreaterThan(FLOOR);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void anImportReturnsOnceTheirRangesAreVoid(@TempDir Path dir) throws IOException {
        Namespace shop = withPoolAndPod("imported", "{start: 1}");
        drawn.draw(shop, "web", POOL, 5_000);
        shop.kubectl("delete", "pod/web").run();
        long exportedCounter = shop.counter(POOL);
        Path export = Files.writeString(
                dir.resolve("ledgers.json"), shop.firn("ledger", "export").run());

        // The namespace now plays a new cluster, where a pod has fetched the first IDs but issued none.
        shop.forgetResources();
        shop.pool(POOL, "{start: 1}");
        shop.startPools();
        shop.startPod("early", POOL);

        assertThat(shop.firn("ledger", "import", export.toString()).run()).contains("imported/tickets: raised");
        assertThat(drawn.draw(shop, "early", POOL, 100)).isGreaterThan(exportedCounter);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void theyHaveAPoolHeldThatLostItsLedgerItsMarkAndItsStamp() {
        String spec = "{start: 1, step: {max: 1000}}";
        Namespace shop = withPoolAndPod("lost", spec);
        drawn.draw(shop, "web", POOL, 1);
        shop.startPod("busy", POOL);
        drawn.draw(shop, "busy", POOL, 20_000);

        shop.forgetResources();
        shop.pool(POOL, spec);
        // A person who takes the pool for a new one confirms it, so only the pods can stop it.
        String uid = shop.kubectl("get", "segpool", POOL, "-o", "jsonpath={.metadata.uid}")
                .run();
        shop.kubectl("annotate", "segpool", POOL, "firn.dev/start=" + uid).run();

        assertThat(drawUntilHeld(shop, "web")).contains("LedgerReplaced", "firn recover tickets -n lost");
        shop.awaitCondition(Kind.SegmentPool, POOL, "LedgerReplaced");

        long highest = drawn.highest(POOL);
        System.out.println(shop.firn("recover", POOL).run());
        shop.startPools();
        shop.startPod("new", POOL);
        assertThat(drawn.draw(shop, "new", POOL, 5_000)).isGreaterThan(highest);
        drawn.draw(shop, "web", POOL, 5_000);
        drawn.draw(shop, "busy", POOL, 5_000);
        System.out.println(drawn.summary());
    }

    /** A sidecar may have a few batches at hand. Returns the last answer. */
    private String drawUntilHeld(Namespace shop, String pod) {
        String answer = "";
        for (int batches = 0; batches < 10 && !answer.contains("LedgerReplaced"); batches++) {
            answer = drawn.drawUnlessHeld(shop, pod, POOL, 1_000);
        }
        return answer;
    }

    private static Namespace withPoolAndPod(String name, String spec) {
        Namespace shop = Namespace.create(cluster, name);
        shop.pool(POOL, spec);
        shop.startPools();
        shop.startPod("web", POOL);
        return shop;
    }
}
