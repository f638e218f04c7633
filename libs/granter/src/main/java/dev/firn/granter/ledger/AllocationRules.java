package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Decides how a ledger's allocation begins, takes on changed settings, and skips ahead. */
final class AllocationRules {
    private AllocationRules() {}

    /** The allocation of a resource that has granted nothing. */
    static Allocation initial(Settings settings, long nowMs, HeartbeatPolicy heartbeats) {
        if (settings instanceof GeneratorSettings generator) {
            return new WorkerAllocation(generator, nowMs, nowMs, Set.of());
        }
        PoolSettings pool = (PoolSettings) settings;
        if (pool.start().isPresent()) {
            return RangeAllocation.startingAt(pool, pool.start().getAsLong(), nowMs);
        }
        // The margin covers an earlier ledger of this name, which a faster clock may have written until just now.
        long atMs = nowMs + heartbeats.marginMs();
        long line = RangeAllocation.dateLineAt(pool, atMs);
        return new RangeAllocation(pool, line, line, atMs);
    }

    /** Applies new settings and keeps all that was reserved. The settings must not change a frozen one. */
    static Allocation adopt(Allocation allocation, Settings settings) {
        if (allocation instanceof WorkerAllocation workers) {
            GeneratorSettings generator = (GeneratorSettings) settings;
            long fenceMs = Math.max(workers.fenceMs(), generator.floor());
            return new WorkerAllocation(
                    generator, Math.max(workers.horizonMs(), fenceMs), fenceMs, workers.usedWorkerIds());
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
        } else if (pool.maxRate() > ranges.settings().maxRate()
                && counter < ranges.settings().start().orElse(0)) {
            // An unused pool begins anew with its new settings, and a recovery must allow for that.
            limit = Math.max(limit, fullLimit);
        }
        return new RangeAllocation(pool, counter, limit, ranges.limitAtMs());
    }

    /** Skips ahead, so that every later grant is above this ID or, for a generator, starts at this time or later. */
    static Allocation skipTo(Allocation allocation, long floor, long nowMs, HeartbeatPolicy heartbeats) {
        if (floor <= allocation.lowWaterMark()) {
            return allocation;
        }
        if (allocation instanceof WorkerAllocation workers) {
            return new WorkerAllocation(
                    workers.settings(), Math.max(workers.horizonMs(), floor), floor, workers.usedWorkerIds());
        }
        RangeAllocation ranges = (RangeAllocation) allocation;
        PoolSettings pool = ranges.settings();
        return pool.start().isPresent()
                ? new RangeAllocation(
                        pool, floor, RangeAllocation.anHourAbove(floor, pool), Math.max(ranges.limitAtMs(), nowMs))
                : new RangeAllocation(pool, floor, floor, Math.max(ranges.limitAtMs(), nowMs + heartbeats.marginMs()));
    }

    /** Says what is wrong if {@code spec.above} would have IDs stamped in the future. */
    static Optional<String> validateAbove(Settings settings, long nowMs) {
        return settings instanceof GeneratorSettings generator && generator.floor() > nowMs
                ? Optional.of("spec.above is %d, which the layout does not pass until %s: use an earlier epoch, or wait"
                        .formatted(generator.above(), Instant.ofEpochMilli(generator.floor())))
                : Optional.empty();
    }

    /** Says why a new resource cannot begin with these settings at this time, if so. */
    static Optional<String> validateNewResource(Settings settings, long nowMs) {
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
}
