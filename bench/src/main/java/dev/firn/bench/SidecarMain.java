package dev.firn.bench;

import dev.firn.client.testing.EmbeddedSidecar;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;

/**
 * Runs the sidecar that is measured. Its grants come from the real granter, over a store in memory with a given delay.
 */
public final class SidecarMain {
    static final String POOL = "pool";
    static final String GENERATOR = "generator";
    static final String WIDE_GENERATOR = "wide";
    static final String SHARDED_GENERATOR = "sharded";
    static final String SWITCHING_POOL = "switching";
    static final String STEADY_POOL = "steady";

    static final String DATED_POOL = "dated";
    static final String FORMATTED_POOL = "formatted";
    static final Layout WIDE_LAYOUT = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 6, 16, Layout.Order.WorkerSequence);
    /** This has the sequence of {@link #WIDE_LAYOUT}, so that a comparison shows the cost of shards and not a lower cap. */
    static final Layout SHARDED_LAYOUT =
            new Layout(Layout.DEFAULT.epochMs(), 1, 41, 0, 16, 6, Layout.Order.WorkerSequence);

    static final PoolSettings FAST_POOL =
            EmbeddedSidecar.pool(PoolSettings.DEFAULT.stepMin(), PoolSettings.DEFAULT.stepMax(), 0);
    static final int DATED_DIGITS = 10;
    static final long SWITCHING_STEP = 5_000;

    private SidecarMain() {}

    public static void main(String[] args) throws IOException {
        PoolSettings dated = FAST_POOL.withPeriod(new Period(Period.Unit.Day, ZoneId.of("UTC"), DATED_DIGITS));
        Map<String, Settings> resources = Map.of(
                POOL,
                FAST_POOL,
                GENERATOR,
                Specs.generator(Layout.DEFAULT),
                WIDE_GENERATOR,
                Specs.generator(WIDE_LAYOUT),
                SHARDED_GENERATOR,
                Specs.generator(SHARDED_LAYOUT),
                SWITCHING_POOL,
                fixedStep(SWITCHING_STEP),
                STEADY_POOL,
                fixedStep(1_000_000_000),
                DATED_POOL,
                dated,
                FORMATTED_POOL,
                Specs.encoded(Specs.encoding(Format.Decimal, 0, "ORD-{yyyy}{MM}{dd}-{number}", false), dated));
        String names = String.join(",", resources.keySet());
        try (EmbeddedSidecar sidecar =
                new EmbeddedSidecar(Path.of("").toAbsolutePath(), names, resources, Duration.parse(args[0]))) {
            // Standard input closes when the parent process ends, and the sidecar then stops too.
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static PoolSettings fixedStep(long step) {
        return EmbeddedSidecar.pool(step, step, 0);
    }
}
