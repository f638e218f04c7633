package dev.firn.model.settings;

import dev.firn.model.encoding.TextForm;
import java.util.Optional;

/**
 * A generator's settings.
 *
 * @param workers the workerIds of all clusters together
 * @param above a number that every ID must be greater than
 */
public record GeneratorSettings(
        Layout layout,
        WorkerRange workers,
        long above,
        long leaseDurationMs,
        ClockSettings clock,
        CommonSettings common)
        implements Settings {
    public static final long MAX_LEASE_DURATION_MS = Durations.HOUR_MS;

    public static final String SCRAMBLED_SHARDS_REMEDY =
            "cannot be used with spec.layout.shardBits, since a scrambled ID is no longer in its shard: remove one of them";

    public static final GeneratorSettings DEFAULT = new GeneratorSettings(
            Layout.DEFAULT,
            new WorkerRange(0, Layout.DEFAULT.maxWorkerId()),
            0,
            10 * Durations.MINUTE_MS,
            ClockSettings.DEFAULT,
            CommonSettings.DEFAULT);

    public GeneratorSettings {
        if (workers.max() > layout.maxWorkerId()) {
            throw new InvalidSpecException(
                    "spec.workers.max",
                    "is %d, but %d workerBits reach only %d: lower it or raise spec.layout.workerBits"
                            .formatted(workers.max(), layout.workerBits(), layout.maxWorkerId()));
        }
        if (above < 0 || above >= layout.maxId()) {
            throw new InvalidSpecException(
                    "spec.above",
                    "is %d, but the layout ends at %d: use a wider layout, or a pool with a start"
                            .formatted(above, layout.maxId()));
        }
        InvalidSpecException.requireDuration(
                "spec.leaseDuration", leaseDurationMs, 10 * Durations.SECOND_MS, MAX_LEASE_DURATION_MS);
        if (layout.hasShards() && common.encoding().scramble().isPresent()) {
            throw new InvalidSpecException("spec.encoding.scramble", SCRAMBLED_SHARDS_REMEDY);
        }
        common.cluster().of(workers);
        common.encoding().requireScramblable(above + 1);
        common.encoding().requireSuits(Optional.empty());
        if (layout.maxId() > common.encoding().highestId()) {
            throw new InvalidSpecException("spec.encoding.width", EncodingSettings.LAYOUT_REMEDY);
        }
    }

    /** The workerIds that this cluster may lease. */
    public WorkerRange ownWorkers() {
        return common.cluster().of(workers);
    }

    /** From when on every ID is greater than {@code above}. */
    @Override
    public long floor() {
        return layout.firstMsAbove(above);
    }

    @Override
    public Kind kind() {
        return Kind.IdGenerator;
    }

    @Override
    public TextForm textForm() {
        return common.encoding().textForm(period());
    }

    @Override
    public long maxId() {
        return layout.maxId();
    }
}
