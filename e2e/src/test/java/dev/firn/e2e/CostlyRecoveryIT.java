package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.Namespace;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CostlyRecoveryIT {
    /** An hour at this rate is a sixth of the pool. */
    private static final String SPEC = "{start: 1, max: 2147483647, maxRate: 100000}";

    private static final long AN_HOURS_IDS = 360_000_000;
    private static final List<String> POOLS = List.of("asked", "unasked");

    @Test
    void recoverShowsTheCostAndSkipsOnlyWithConsent(@TempDir Path dir) throws IOException {
        try (Namespace shop = Namespace.create("costly")) {
            DrawnIds drawn = new DrawnIds();
            POOLS.forEach(pool -> shop.pool(pool, SPEC));
            shop.startPod("before", "asked, unasked");
            POOLS.forEach(pool -> drawn.draw(shop, "before", pool, 10));
            shop.kubectl("delete", "pod/before").run();
            replaceLedgersWithCopies(shop, dir);
            long counter = shop.counter("asked");

            Command recover = shop.firn("recover", "asked");
            for (String refusal : List.of("", "n\n")) {
                Command.Result refused = recover.withInput(refusal).attempt();
                assertThat(shop.counter("asked")).as(refused.out()).isEqualTo(counter);
                assertThat(refused.out()).contains("17% of those left", "--force --floor ID", "[y/N]");
                assertThat(refused.err()).contains("nothing was changed", "--yes");
                assertThat(refused.exitCode()).isNotZero();
            }

            assertThat(recover.withInput("y\n").run()).endsWith("costly/asked recovered.");
            assertThat(shop.firn("recover", "unasked", "--yes").run())
                    .doesNotContain("[y/N]")
                    .endsWith("costly/unasked recovered.");
            shop.startPod("after", "asked, unasked");
            POOLS.forEach(
                    pool -> assertThat(drawn.draw(shop, "after", pool, 10)).isGreaterThan(AN_HOURS_IDS));
        }
    }

    private static void replaceLedgersWithCopies(Namespace shop, Path dir) throws IOException {
        Path export = Files.writeString(
                dir.resolve("ledgers.json"), shop.firn("ledger", "export").run());
        shop.forgetResources();
        shop.firn("ledger", "import", export.toString()).run();
        POOLS.forEach(pool -> shop.pool(pool, SPEC));
        POOLS.forEach(pool -> shop.awaitCondition(Kind.SegmentPool, pool, "LedgerReplaced"));
    }
}
