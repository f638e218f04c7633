package dev.firn.simulation;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.settings.SqlRow;
import dev.firn.model.settings.WorkerRange;
import dev.firn.model.testing.Specs;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The resource's spec as its owner keeps it in Git. Everything is small, so that an overlap soon repeats an ID. */
final class GitSpec {
    static final String SCRAMBLING_SECRET = "0123456789abcdef";

    private final SeededRandom random;
    private final boolean changesOrdering;
    private final SeededRandom shardChoices;
    private final boolean triesShards;
    private Settings settings;
    private long longestLeaseMs;
    private long highestMax;
    private long lowestStart = 1;
    private Optional<Period> period = Optional.empty();
    private Ordering ordering = Ordering.PerHolder;

    GitSpec(SeededRandom random) {
        this.random = random;
        this.shardChoices = random.streamFor("shardBits");
        this.triesShards = shardChoices.oneIn(5);
        set(random.nextInt(2) == 0 ? firstGenerator() : firstPool());
        if (mayBeGloballyOrdered() && random.oneIn(3)) {
            order(Ordering.Global);
        }
        this.changesOrdering = mayBeGloballyOrdered() && random.oneIn(8);
        SeededRandom dating = random.streamFor("period");
        if (countsFromStart()
                && !isSmall()
                && !isGloballyOrdered()
                && !changesOrdering
                && settings.common().encoding().scramble().isEmpty()
                && !dating.oneIn(3)) {
            // Midnight comes while faults strike, or about when the operator is down.
            int midnightS = (int) (dating.oneIn(2) ? dating.between(30, 660) : dating.between(1_680, 2_200));
            period = Optional.of(new Period(
                    dating.pick(List.of(Period.Unit.values())),
                    ZoneOffset.ofTotalSeconds(-midnightS),
                    dating.oneIn(10) ? 3 : 10));
            set(((PoolSettings) settings).withPeriod(period.get()));
        }
    }

    /** Whether a ledger with the second settings stays within what the first allow for. */
    static boolean covers(Settings wide, Settings narrow) {
        if (wide instanceof PoolSettings one && narrow instanceof PoolSettings other) {
            return one.maxRate() >= other.maxRate()
                    && one.start().orElse(0) >= other.start().orElse(0);
        }
        return ((GeneratorSettings) wide).leaseDurationMs() >= ((GeneratorSettings) narrow).leaseDurationMs();
    }

    Settings settings() {
        return settings;
    }

    Optional<Layout> layout() {
        return settings instanceof GeneratorSettings generator ? Optional.of(generator.layout()) : Optional.empty();
    }

    /** Whether a generator has shards, and callers sometimes give a shard that does not suit the resource. */
    boolean triesShards() {
        return triesShards;
    }

    int shardBits() {
        return layout().map(Layout::shardBits).orElse(0);
    }

    boolean countsFromStart() {
        return settings instanceof PoolSettings pool && pool.countsFromStart();
    }

    boolean isGloballyOrdered() {
        return ordering == Ordering.Global;
    }

    /** Whether the pool has had global order from the start, and keeps it through every edit. */
    boolean isAlwaysGloballyOrdered() {
        return isGloballyOrdered() && !changesOrdering;
    }

    boolean mayBeGloballyOrdered() {
        return settings instanceof PoolSettings
                && period.isEmpty()
                && !hasRow()
                && settings.common().cluster().count() == 1;
    }

    void order(Ordering next) {
        ordering = next;
        set(((PoolSettings) settings).withOrdering(next));
    }

    Optional<Period> period() {
        return period;
    }

    boolean hasRow() {
        return settings instanceof PoolSettings pool && pool.sql().isPresent();
    }

    /** Whether it may be spent while faults still strike. */
    boolean isSmall() {
        return layout().map(it -> it.endMs() < World.START_MS + Durations.HOUR_MS)
                .orElse(period.map(it -> it.capacity() < 1_000).orElse(settings.maxId() < Long.MAX_VALUE));
    }

    long longestLeaseMs() {
        return longestLeaseMs;
    }

    boolean poolContains(DrawResult.Run run) {
        ClusterShare share = settings.common().cluster();
        return run.last() <= highestMax
                && period.stream().allMatch(it -> it.isId(run.first()) && it.keyOf(run.first()) == it.keyOf(run.last()))
                && run.first() % share.count() == share.index()
                && run.stride() % share.count() == 0;
    }

    boolean generatorContains(DrawResult.Run run) {
        GeneratorSettings generator = (GeneratorSettings) settings;
        WorkerRange own = generator.common().cluster().of(allWorkers(generator.layout()));
        return generator
                .layout()
                .decode(run.last())
                .filter(parts -> own.contains(parts.workerId()))
                .isPresent();
    }

    /** Changes what may be changed, in either direction. */
    void edit() {
        if (settings instanceof GeneratorSettings was) {
            set(generator(was.layout(), was.common()));
        } else if (settings instanceof PoolSettings was) {
            long maxRate =
                    Math.max(random.oneOf(1, 7, 100), was.start().isPresent() && period.isEmpty() ? 0 : was.maxRate());
            OptionalLong start = countsFromStart() && period.isEmpty() && !isSmall() && random.oneIn(2)
                    ? OptionalLong.of(
                            random.oneOf(lowestStart, was.start().getAsLong() + random.anyScaleUpTo(1_000_000)))
                    : was.start();
            set(pool(start, was.max(), maxRate, was.sql(), was.common()));
            if (changesOrdering) {
                order(random.pick(List.of(Ordering.values())));
            }
        }
    }

    /** Drops {@code store}, and goes on from here. Leaf has the IDs below, so {@code start} never goes there again. */
    void leaveRow(long start) {
        lowestStart = start;
        startAt(start);
    }

    void startAt(long start) {
        PoolSettings was = (PoolSettings) settings;
        set(pool(OptionalLong.of(start), was.max(), was.maxRate(), Optional.empty(), was.common()));
    }

    /** Settings that could repeat IDs if a frozen ledger took them. */
    Settings withFrozenSettingChanged() {
        CommonSettings common = settings.common();
        ClusterShare share = common.cluster();
        if (random.oneIn(4)) {
            EncodingSettings other = new EncodingSettings(
                    common.encoding().format(), "x", common.encoding().scramble());
            return Specs.with(new CommonSettings(List.of(), common.aliases(), other, share), settings);
        }
        if (share.count() > 1 && random.oneIn(2)) {
            return Specs.in(new ClusterShare((share.index() + 1) % share.count(), share.count(), false), settings);
        }
        if (settings instanceof GeneratorSettings was) {
            Layout old = was.layout();
            if (triesShards && shardChoices.oneIn(2)) {
                return generator(withShardBits(old, old.shardBits() - 1), common);
            }
            long epochMs = old.epochMs() + random.between(1, 30) * old.tickMs();
            return generator(
                    new Layout(
                            epochMs,
                            old.tickMs(),
                            old.timestampBits(),
                            old.workerBits(),
                            old.sequenceBits(),
                            old.shardBits(),
                            old.order()),
                    common);
        }
        PoolSettings was = (PoolSettings) settings;
        if (period.isPresent()) {
            return was.withPeriod(new Period(
                    period.get().unit(), ZoneOffset.ofHours(5), period.get().digits()));
        }
        return was.start().isPresent() || random.oneIn(2)
                ? pool(
                        was.start().isPresent() ? OptionalLong.empty() : OptionalLong.of(1),
                        was.max(),
                        was.maxRate(),
                        Optional.empty(),
                        common)
                : pool(was.start(), was.max(), was.maxRate() / 2, was.sql(), common);
    }

    /** The default lease, which the promise to ride out an outage is about, and room to draw. */
    void relax() {
        if (settings instanceof GeneratorSettings was) {
            set(new GeneratorSettings(
                    was.layout(),
                    allWorkers(was.layout()),
                    0,
                    GeneratorSettings.DEFAULT.leaseDurationMs(),
                    was.clock(),
                    was.common()));
        } else if (settings instanceof PoolSettings was) {
            PoolSettings defaults = PoolSettings.DEFAULT;
            set(new PoolSettings(
                    was.start(),
                    Long.MAX_VALUE,
                    1_000,
                    defaults.stepMin(),
                    defaults.stepMax(),
                    defaults.bufferDurationMs(),
                    0,
                    was.sql(),
                    ordering,
                    period,
                    was.common()));
        }
    }

    private void set(Settings next) {
        settings = next;
        if (next instanceof GeneratorSettings generator) {
            longestLeaseMs = Math.max(longestLeaseMs, generator.leaseDurationMs());
        } else if (next instanceof PoolSettings pool) {
            highestMax = Math.max(highestMax, pool.max());
        }
    }

    /** One layout in twenty is spent while faults still strike. */
    private GeneratorSettings firstGenerator() {
        long tickMs = random.oneOf(250, 1_000, 1_000);
        int timestampBits = 24;
        long leftMs = random.oneIn(20) ? random.between(200_000, 600_000) : 24 * Durations.HOUR_MS;
        Layout layout = new Layout(
                World.START_MS + leftMs + random.nextLong(tickMs) - (tickMs << timestampBits),
                tickMs,
                timestampBits,
                (int) random.oneOf(0, 1, 1, 2),
                (int) random.between(1, 2),
                random.pick(List.of(Layout.Order.values())));
        return generator(
                withShardBits(layout, triesShards ? (int) shardChoices.between(1, 3) : 0),
                common(layout.workerBits() > 0 && random.oneIn(4) ? 2 : 1, !triesShards));
    }

    private static Layout withShardBits(Layout layout, int shardBits) {
        return new Layout(
                layout.epochMs(),
                layout.tickMs(),
                layout.timestampBits(),
                layout.workerBits(),
                layout.sequenceBits(),
                shardBits,
                layout.order());
    }

    /** A share freezes {@code workers}. */
    private GeneratorSettings generator(Layout layout, CommonSettings common) {
        WorkerRange workers = common.cluster().count() == 1 && random.oneIn(3)
                ? new WorkerRange(0, random.nextInt(layout.maxWorkerId() + 1))
                : allWorkers(layout);
        ClockSettings clock = new ClockSettings(
                random.oneIn(4)
                        ? random.pick(List.of(ClockSettings.OnRollback.values()))
                        : ClockSettings.OnRollback.Continue,
                100,
                random.oneOf(0, 1_000, 5_000, 20_000),
                random.oneOf(100, 5_000, 60_000),
                false);
        return new GeneratorSettings(
                layout, workers, 0, random.oneOf(10_000, 30_000, 60_000, 300_000, 600_000), clock, common);
    }

    /** Some pools with a start are small enough to be spent, or to be held by a costly recovery. */
    private PoolSettings firstPool() {
        long maxRate = random.oneOf(2, 7, 100);
        int clusters = random.oneIn(3) ? 3 : 1;
        return switch (random.nextInt(8)) {
            case 0, 1 -> pool(OptionalLong.empty(), Long.MAX_VALUE, maxRate, Optional.empty(), common(clusters, true));
            case 2, 3 ->
                pool(OptionalLong.of(1), Long.MAX_VALUE, maxRate, Optional.of(SharedRow.ROW), common(clusters, true));
            case 4 ->
                pool(
                        OptionalLong.of(1),
                        maxRate * random.between(100, 6_000),
                        maxRate,
                        Optional.empty(),
                        common(clusters, false));
            default -> pool(OptionalLong.of(1), Long.MAX_VALUE, maxRate, Optional.empty(), common(clusters, true));
        };
    }

    private PoolSettings pool(OptionalLong start, long max, long maxRate, Optional<SqlRow> row, CommonSettings common) {
        return new PoolSettings(
                start,
                max,
                maxRate,
                random.oneOf(1, 50),
                random.oneOf(200, 1_000_000, 1_000_000),
                PoolSettings.DEFAULT.bufferDurationMs(),
                (int) random.oneOf(0, 0, 0, 3),
                row,
                ordering,
                period,
                common);
    }

    /** Scrambling freezes {@code max}, so it does not suit a pool that will be widened. */
    private CommonSettings common(int clusters, boolean mayScramble) {
        Optional<EncodingSettings.Scramble> scramble = Optional.of(
                        new EncodingSettings.Scramble("firn", "key", ScrambleKey.fingerprint(SCRAMBLING_SECRET), 1))
                .filter(it -> mayScramble && random.oneIn(5));
        EncodingSettings encoding =
                new EncodingSettings(random.pick(List.of(Format.values())), random.pick(List.of("", "o_")), scramble);
        return new CommonSettings(
                List.of(), List.of("order_id"), encoding, new ClusterShare(random.nextInt(clusters), clusters, false));
    }

    private static WorkerRange allWorkers(Layout layout) {
        return new WorkerRange(0, layout.maxWorkerId());
    }
}
