package dev.firn.model.settings;

import dev.firn.model.encoding.TextForm;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A pool's settings.
 *
 * @param start absent for a pool that takes its first ID from the date
 * @param max the last ID
 * @param maxRate IDs per second, over all pods and all clusters
 * @param randomGaps the most IDs that a sidecar skips between two
 * @param period present for a dated pool. Its {@code start} is then 1, and like {@code max} applies to a count of all its IDs
 * @param sql the row that every range is also reserved in
 */
public record PoolSettings(
        OptionalLong start,
        long max,
        long maxRate,
        long stepMin,
        long stepMax,
        long bufferDurationMs,
        int randomGaps,
        Optional<SqlRow> sql,
        Ordering ordering,
        Optional<Period> period,
        CommonSettings common)
        implements Settings {
    public static final long DEFAULT_MAX_RATE_WITH_START = 10_000;
    public static final int MAX_RANDOM_GAPS = 1_000;
    public static final String PERIOD_REMEDY =
            "cannot be combined with start, max, store, encoding.scramble or ordering: Global: remove those, or the period";
    public static final String ORDERING_WITH_STORE_REMEDY =
            "cannot be Global with spec.store, since the other system would issue out of order: remove one of the two";

    public static final PoolSettings DEFAULT = new PoolSettings(
            OptionalLong.empty(),
            Long.MAX_VALUE,
            1_000_000,
            1_000,
            100_000_000,
            10 * Durations.MINUTE_MS,
            0,
            Optional.empty(),
            CommonSettings.DEFAULT);

    public PoolSettings {
        InvalidSpecException.requireWithin("spec.max", max, 1, Long.MAX_VALUE);
        common.encoding().requireSuits(period);
        if (Math.max(max, start.orElse(1)) > common.encoding().highestId()) {
            throw new InvalidSpecException(
                    max > common.encoding().highestId() ? "spec.max" : "spec.start", EncodingSettings.MAX_REMEDY);
        }
        InvalidSpecException.requireWithin("spec.start", start.orElse(1), 1, max);
        InvalidSpecException.requireWithin("spec.maxRate", maxRate, 1, 1_000_000_000);
        InvalidSpecException.requireWithin("spec.step.max", stepMax, 1, 1_000_000_000_000L);
        InvalidSpecException.requireWithin("spec.step.min", stepMin, 1, stepMax);
        InvalidSpecException.requireDuration(
                "spec.bufferDuration", bufferDurationMs, Durations.SECOND_MS, Durations.HOUR_MS);
        InvalidSpecException.requireWithin("spec.randomGaps", randomGaps, 0, MAX_RANDOM_GAPS);
        common.encoding().requireScramblable(start.orElse(1));
        if (period.isPresent()
                && (sql.isPresent()
                        || ordering == Ordering.Global
                        || common.encoding().scramble().isPresent())) {
            throw new InvalidSpecException("spec.period", PERIOD_REMEDY);
        }
        if (ordering == Ordering.Global && sql.isPresent()) {
            throw new InvalidSpecException("spec.ordering", ORDERING_WITH_STORE_REMEDY);
        }
        if (ordering == Ordering.Global && common.cluster().count() > 1) {
            throw new InvalidSpecException(
                    "spec.ordering",
                    "cannot be Global in one of %d clusters, since clusters never talk to each other: remove it, or use an installation whose cluster.count is 1"
                            .formatted(common.cluster().count()));
        }
    }

    /** Creates a pool with the default ordering and no period. */
    public PoolSettings(
            OptionalLong start,
            long max,
            long maxRate,
            long stepMin,
            long stepMax,
            long bufferDurationMs,
            int randomGaps,
            Optional<SqlRow> sql,
            CommonSettings common) {
        this(
                start,
                max,
                maxRate,
                stepMin,
                stepMax,
                bufferDurationMs,
                randomGaps,
                sql,
                Ordering.PerHolder,
                Optional.empty(),
                common);
    }

    @Override
    public Kind kind() {
        return Kind.SegmentPool;
    }

    @Override
    public TextForm textForm() {
        return common.encoding().textForm(period);
    }

    @Override
    public long maxId() {
        return period.map(Period::maxId).orElse(max);
    }

    /**
     * The default {@code maxRate} of a pool with a {@code start}. It is at most the rate that would spend the pool in
     * 90 days, so that skipping a day's worth costs about 1% of the pool.
     */
    public static long defaultMaxRate(long start, long max) {
        return Math.max(
                1,
                Math.min(
                        DEFAULT_MAX_RATE_WITH_START,
                        (max - start) / Duration.ofDays(90).toSeconds()));
    }

    public PoolSettings withMaxRate(long next) {
        return new PoolSettings(
                start, max, next, stepMin, stepMax, bufferDurationMs, randomGaps, sql, ordering, period, common);
    }

    public PoolSettings withPeriod(Period next) {
        return new PoolSettings(
                start,
                max,
                maxRate,
                stepMin,
                stepMax,
                bufferDurationMs,
                randomGaps,
                sql,
                ordering,
                Optional.of(next),
                common);
    }

    public PoolSettings withOrdering(Ordering next) {
        return new PoolSettings(
                start, max, maxRate, stepMin, stepMax, bufferDurationMs, randomGaps, sql, next, period, common);
    }

    /** Whether only the ledger knows the pool's position, since it follows neither the date nor a database row. */
    public boolean countsFromStart() {
        return start.isPresent() && sql.isEmpty();
    }

    @Override
    public long floor() {
        return start.orElse(1) - 1;
    }
}
