package dev.firn.core.ledger;

import dev.firn.core.settings.Durations;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.RangeAllocation;
import dev.firn.core.store.WorkerAllocation;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** How a ledger takes on a resource's settings. */
final class Adoption {
    private Adoption() {}

    /** The allocation of a resource that has granted nothing. */
    static Allocation initial(Settings settings, long nowMs, History history) {
        if (settings instanceof GeneratorSettings generator) {
            return new WorkerAllocation(generator, nowMs, nowMs, Set.of());
        }
        PoolSettings pool = (PoolSettings) settings;
        if (pool.start().isPresent()) {
            return RangeAllocation.startingAt(pool, pool.start().getAsLong(), nowMs);
        }
        // An earlier ledger of this name may have been written by a faster clock until a moment ago.
        long atMs = nowMs + history.marginMs();
        long line = RangeAllocation.dateLineAt(pool, atMs);
        return new RangeAllocation(pool, line, line, atMs);
    }

    /** Keeps all that was reserved. The settings must have no {@link #conflict} with the allocation's. */
    static Allocation adopt(Allocation allocation, Settings settings) {
        if (allocation instanceof WorkerAllocation workers) {
            return new WorkerAllocation(
                    (GeneratorSettings) settings, workers.horizonMs(), workers.fenceMs(), workers.usedWorkerIds());
        }
        RangeAllocation ranges = (RangeAllocation) allocation;
        PoolSettings pool = (PoolSettings) settings;
        long counter = Math.max(ranges.counter(), pool.start().orElse(0) - 1);
        long fullLimit = RangeAllocation.anHourAbove(counter, pool);
        long limit = ranges.limit();
        if (counter > ranges.counter()) {
            limit = fullLimit;
        } else if (pool.maxRate() < ranges.settings().maxRate()) {
            limit = Math.min(limit, fullLimit);
        }
        return new RangeAllocation(pool, counter, limit, ranges.limitAtMs());
    }

    /** The frozen setting that the spec would change, with the remedy. */
    static Optional<String> conflict(Settings frozen, Settings wanted) {
        if (frozen instanceof GeneratorSettings was && wanted instanceof GeneratorSettings is) {
            return layoutConflict(was.layout(), is.layout());
        }
        if (frozen instanceof PoolSettings was && wanted instanceof PoolSettings is) {
            return poolConflict(was, is);
        }
        return changed("kind", frozen.kind(), wanted.kind());
    }

    /** Why these settings cannot be put to use at this time. */
    static Optional<String> untimely(Settings settings, long nowMs) {
        if (settings instanceof GeneratorSettings generator) {
            Layout layout = generator.layout();
            if (layout.epochMs() > nowMs) {
                return Optional.of("spec.layout.epoch is %s, which is in the future: use a time in the past"
                        .formatted(Instant.ofEpochMilli(layout.epochMs())));
            }
            if (layout.endMs() <= nowMs) {
                return Optional.of("spec.layout ran out at %s: use a later epoch, a longer tick or more timestampBits"
                        .formatted(Instant.ofEpochMilli(layout.endMs())));
            }
        } else if (settings instanceof PoolSettings pool
                && pool.start().isEmpty()
                && RangeAllocation.dateLineAt(pool, nowMs) >= pool.max()) {
            return Optional.of(
                    "spec.max is %d, but a pool without a start begins near %d: set spec.start or raise spec.max"
                            .formatted(pool.max(), RangeAllocation.dateLineAt(pool, nowMs)));
        }
        return Optional.empty();
    }

    private static Optional<String> layoutConflict(Layout was, Layout is) {
        return changed("spec.layout.epoch", Instant.ofEpochMilli(was.epochMs()), Instant.ofEpochMilli(is.epochMs()))
                .or(() -> changed("spec.layout.tick", Durations.format(was.tickMs()), Durations.format(is.tickMs())))
                .or(() -> changed("spec.layout.timestampBits", was.timestampBits(), is.timestampBits()))
                .or(() -> changed("spec.layout.workerBits", was.workerBits(), is.workerBits()))
                .or(() -> changed("spec.layout.sequenceBits", was.sequenceBits(), is.sequenceBits()))
                .or(() -> changed("spec.layout.order", was.order(), is.order()));
    }

    private static Optional<String> poolConflict(PoolSettings was, PoolSettings is) {
        if (was.start().isEmpty() && is.start().isEmpty() && is.maxRate() < was.maxRate()) {
            return Optional.of(
                    "spec.maxRate is %d, but was %d, and in a pool without a start it may only rise: set it to %d or more"
                            .formatted(is.maxRate(), was.maxRate(), was.maxRate()));
        }
        return changed(
                "spec.start",
                was.start().isPresent() ? "set" : "absent",
                is.start().isPresent() ? "set" : "absent");
    }

    private static Optional<String> changed(String field, Object was, Object is) {
        return was.equals(is)
                ? Optional.empty()
                : Optional.of(
                        "%s is %s, but was %s when IDs were issued, and a change could repeat them: change it back, or declare a resource with a new name"
                                .formatted(field, is, was));
    }
}
