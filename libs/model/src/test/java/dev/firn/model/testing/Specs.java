package dev.firn.model.testing;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.settings.WorkerRange;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Settings that differ from the defaults in one or two ways. */
public final class Specs {
    public static final ResourceKey ORDERS = new ResourceKey("shop", "orders");

    private Specs() {}

    public static GeneratorSettings workers(int count) {
        return generator(count, GeneratorSettings.DEFAULT.leaseDurationMs());
    }

    public static GeneratorSettings generator(int workerCount, long leaseDurationMs) {
        return new GeneratorSettings(
                Layout.DEFAULT,
                new WorkerRange(0, workerCount - 1),
                0,
                leaseDurationMs,
                ClockSettings.DEFAULT,
                CommonSettings.DEFAULT);
    }

    public static GeneratorSettings generator(ClockSettings clock) {
        return new GeneratorSettings(
                Layout.DEFAULT,
                new WorkerRange(0, 0),
                0,
                GeneratorSettings.DEFAULT.leaseDurationMs(),
                clock,
                CommonSettings.DEFAULT);
    }

    public static GeneratorSettings generator(Layout layout) {
        return new GeneratorSettings(
                layout,
                new WorkerRange(0, layout.maxWorkerId()),
                0,
                GeneratorSettings.DEFAULT.leaseDurationMs(),
                ClockSettings.DEFAULT,
                CommonSettings.DEFAULT);
    }

    public static Settings in(ClusterShare share, Settings settings) {
        CommonSettings was = settings.common();
        return with(new CommonSettings(was.allowedNamespaces(), was.aliases(), was.encoding(), share), settings);
    }

    public static CommonSettings common(ClusterShare share) {
        return new CommonSettings(List.of(), List.of(), CommonSettings.DEFAULT.encoding(), share);
    }

    /** An unscrambled encoding. A width of 0 and an empty template stand for none. */
    public static EncodingSettings encoding(Format format, int width, String template, boolean checkCharacter) {
        return new EncodingSettings(
                format,
                "",
                width == 0 ? OptionalInt.empty() : OptionalInt.of(width),
                Optional.of(template).filter(it -> !it.isEmpty()),
                checkCharacter,
                Optional.empty());
    }

    public static Settings encoded(EncodingSettings encoding, Settings settings) {
        return with(new CommonSettings(List.of(), List.of(), encoding, ClusterShare.WHOLE), settings);
    }

    public static Settings with(CommonSettings common, Settings settings) {
        if (settings instanceof PoolSettings it) {
            return new PoolSettings(
                    it.start(),
                    it.max(),
                    it.maxRate(),
                    it.stepMin(),
                    it.stepMax(),
                    it.bufferDurationMs(),
                    it.randomGaps(),
                    it.sql(),
                    it.ordering(),
                    it.period(),
                    common);
        }
        GeneratorSettings it = (GeneratorSettings) settings;
        return new GeneratorSettings(it.layout(), it.workers(), it.above(), it.leaseDurationMs(), it.clock(), common);
    }

    /** A period of one day that ends at this time, or up to a second before. */
    public static Period dayEndingAt(long midnightMs, int digits) {
        long halfDayS = 12 * 3_600;
        return new Period(
                Period.Unit.Day,
                ZoneOffset.ofTotalSeconds(
                        (int) (Math.floorMod(halfDayS - midnightMs / 1_000, 2 * halfDayS) - halfDayS)),
                digits);
    }

    /** A dated pool with every default. */
    public static PoolSettings dated(Period period) {
        PoolSettings defaults = PoolSettings.DEFAULT;
        return new PoolSettings(
                        OptionalLong.of(1),
                        Long.MAX_VALUE,
                        period.defaultMaxRate(),
                        period.defaultStepMin(),
                        defaults.stepMax(),
                        defaults.bufferDurationMs(),
                        0,
                        Optional.empty(),
                        CommonSettings.DEFAULT)
                .withPeriod(period);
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
                start,
                max,
                maxRate,
                defaults.stepMin(),
                defaults.stepMax(),
                defaults.bufferDurationMs(),
                0,
                Optional.empty(),
                CommonSettings.DEFAULT);
    }

    /** The default layout, with these bits taken from its sequence. */
    public static Layout sharded(int shardBits) {
        return new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 12 - shardBits, shardBits, Layout.Order.WorkerSequence);
    }
}
