package dev.firn.core.simulation;

import dev.firn.core.issue.Draw;
import dev.firn.core.settings.ClockSettings;
import dev.firn.core.settings.ClusterShare;
import dev.firn.core.settings.CommonSettings;
import dev.firn.core.settings.Durations;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.settings.WorkerRange;
import dev.firn.core.testing.Specs;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The resource's spec as its owner keeps it in Git. Everything is small, so that an overlap soon repeats an ID. */
final class Spec {
    private final Dice dice;
    private final ClusterShare poolShare;
    private Settings settings;
    private long longestLeaseMs;
    private long highestMax;

    Spec(Dice dice) {
        this.dice = dice;
        this.poolShare = dice.oneIn(3) ? new ClusterShare(dice.nextInt(3), 3, false) : ClusterShare.WHOLE;
        set(dice.nextInt(5) < 3 ? generator(randomLayout(), 0) : firstPool());
    }

    Settings settings() {
        return settings;
    }

    Optional<Layout> layout() {
        return settings instanceof GeneratorSettings generator ? Optional.of(generator.layout()) : Optional.empty();
    }

    boolean isPoolWithStart() {
        return settings instanceof PoolSettings pool && pool.start().isPresent();
    }

    long longestLeaseMs() {
        return longestLeaseMs;
    }

    boolean poolContains(Draw.Run run) {
        return run.last() <= highestMax
                && run.first() % poolShare.count() == poolShare.index()
                && run.stride() % poolShare.count() == 0;
    }

    /** Changes what may be changed. */
    void edit(boolean mayShrink) {
        if (settings instanceof GeneratorSettings was) {
            set(generator(was.layout(), mayShrink ? 0 : was.leaseDurationMs()));
        } else if (settings instanceof PoolSettings was) {
            long maxRate =
                    Math.max(dice.oneOf(1, 7, 100), mayShrink && was.start().isPresent() ? 0 : was.maxRate());
            OptionalLong start = was.start().isPresent() && was.max() == Long.MAX_VALUE && dice.oneIn(3)
                    ? OptionalLong.of(was.start().getAsLong() + dice.anyScaleUpTo(1_000_000))
                    : was.start();
            set(pool(start, was.max(), maxRate));
        }
    }

    /** Settings that would repeat IDs if a frozen ledger took them. */
    Settings withFrozenSettingChanged() {
        if (settings instanceof GeneratorSettings was) {
            Layout old = was.layout();
            long epochMs = old.epochMs() + dice.between(1, 30) * old.tickMs();
            return generator(
                    new Layout(
                            epochMs,
                            old.tickMs(),
                            old.timestampBits(),
                            old.workerBits(),
                            old.sequenceBits(),
                            old.order()),
                    0);
        }
        PoolSettings was = (PoolSettings) settings;
        return was.start().isPresent() || dice.oneIn(2)
                ? pool(was.start().isPresent() ? OptionalLong.empty() : OptionalLong.of(1), was.max(), was.maxRate())
                : pool(was.start(), was.max(), was.maxRate() / 2);
    }

    /** The default lease, which the promise to ride out an outage is about, and room to draw. */
    void relax() {
        if (settings instanceof GeneratorSettings was) {
            WorkerRange all = new WorkerRange(0, was.layout().maxWorkerId());
            set(new GeneratorSettings(
                    was.layout(),
                    all,
                    0,
                    GeneratorSettings.DEFAULT.leaseDurationMs(),
                    was.clock(),
                    CommonSettings.DEFAULT));
        } else if (settings instanceof PoolSettings was) {
            set(Specs.in(poolShare, Specs.pool(was.start(), Long.MAX_VALUE, 1_000)));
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

    /** One in twenty is spent while faults still strike. */
    private Layout randomLayout() {
        long tickMs = dice.oneOf(250, 1_000, 1_000);
        int timestampBits = 24;
        long leftMs = dice.oneIn(20) ? dice.between(200_000, 600_000) : 24 * Durations.HOUR_MS;
        return new Layout(
                World.START_MS + leftMs + dice.nextLong(tickMs) - (tickMs << timestampBits),
                tickMs,
                timestampBits,
                (int) dice.oneOf(0, 1, 1, 2),
                (int) dice.between(1, 2),
                dice.pick(List.of(Layout.Order.values())));
    }

    private GeneratorSettings generator(Layout layout, long minLeaseMs) {
        int maxWorkerId = dice.oneIn(3) ? dice.nextInt(layout.maxWorkerId() + 1) : layout.maxWorkerId();
        ClockSettings clock = new ClockSettings(
                dice.oneIn(4)
                        ? dice.pick(List.of(ClockSettings.OnRollback.values()))
                        : ClockSettings.OnRollback.Continue,
                100,
                dice.oneOf(0, 1_000, 5_000, 20_000),
                dice.oneOf(100, 5_000, 60_000),
                false);
        long leaseMs = Math.max(minLeaseMs, dice.oneOf(10_000, 30_000, 60_000, 300_000, 600_000));
        return new GeneratorSettings(
                layout, new WorkerRange(0, maxWorkerId), 0, leaseMs, clock, CommonSettings.DEFAULT);
    }

    /** Some pools with a start are small enough to be spent, or to be held by a costly recovery. */
    private PoolSettings firstPool() {
        long maxRate = dice.oneOf(2, 7, 100);
        return dice.oneIn(3)
                ? pool(OptionalLong.empty(), Long.MAX_VALUE, maxRate)
                : pool(
                        OptionalLong.of(1),
                        dice.oneIn(5) ? maxRate * dice.between(100, 6_000) : Long.MAX_VALUE,
                        maxRate);
    }

    private PoolSettings pool(OptionalLong start, long max, long maxRate) {
        return new PoolSettings(
                start,
                max,
                maxRate,
                dice.oneOf(1, 50),
                dice.oneOf(200, 1_000_000, 1_000_000),
                PoolSettings.DEFAULT.bufferDurationMs(),
                (int) dice.oneOf(0, 0, 0, 3),
                Optional.empty(),
                Specs.common(poolShare));
    }
}
