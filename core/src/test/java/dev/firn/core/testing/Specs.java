package dev.firn.core.testing;

import dev.firn.core.settings.ClockSettings;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.WorkerRange;
import java.util.List;
import java.util.OptionalLong;

/** Settings that differ from the defaults in one or two ways. */
public final class Specs {
    private Specs() {}

    public static GeneratorSettings workers(int count) {
        return generator(count, GeneratorSettings.DEFAULT.leaseDurationMs());
    }

    public static GeneratorSettings generator(int workerCount, long leaseDurationMs) {
        return new GeneratorSettings(
                Layout.DEFAULT, new WorkerRange(0, workerCount - 1), leaseDurationMs, ClockSettings.DEFAULT, List.of());
    }

    public static GeneratorSettings generator(ClockSettings clock) {
        return new GeneratorSettings(
                Layout.DEFAULT, new WorkerRange(0, 0), GeneratorSettings.DEFAULT.leaseDurationMs(), clock, List.of());
    }

    public static GeneratorSettings generator(Layout layout) {
        return new GeneratorSettings(
                layout,
                new WorkerRange(0, layout.maxWorkerId()),
                GeneratorSettings.DEFAULT.leaseDurationMs(),
                ClockSettings.DEFAULT,
                List.of());
    }

    public static PoolSettings poolFrom(long start) {
        return pool(start, Long.MAX_VALUE, PoolSettings.DEFAULT_MAX_RATE_WITH_START);
    }

    public static PoolSettings pool(long start, long max, long maxRate) {
        return pool(OptionalLong.of(start), max, maxRate);
    }

    public static PoolSettings pool(OptionalLong start, long max, long maxRate) {
        PoolSettings defaults = PoolSettings.DEFAULT;
        return new PoolSettings(
                start, max, maxRate, defaults.stepMin(), defaults.stepMax(), defaults.bufferDurationMs(), List.of());
    }
}
