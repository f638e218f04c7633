package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares the settings that cannot change once an ID may have been issued, since a change could repeat IDs. */
public final class FrozenSettings {
    private static final String PERIOD = "spec.period";
    private static final String SHARD_BITS = "spec.layout.shardBits";

    /** These have a value only where they are set, so that the marks of all other resources stay as they are. */
    private static final List<String> OPTIONAL_FIELDS = List.of(
            PERIOD, "spec.encoding.width", "spec.encoding.template", "spec.encoding.checkCharacter", SHARD_BITS);

    private FrozenSettings() {}

    /** Names the first frozen setting that the wanted settings would change, with the remedy. */
    public static Optional<String> conflict(Allocation allocation, Settings wanted) {
        Settings frozen = allocation.settings();
        return changed("kind", frozen.kind(), wanted.kind())
                .or(() -> clusterConflict(
                        frozen.common().cluster(), wanted.common().cluster()))
                .or(() -> firstChange(values(frozen), values(wanted)))
                .or(() -> allocation instanceof RangeAllocation ranges
                        ? poolConflict(ranges, (PoolSettings) wanted)
                        : Optional.empty());
    }

    /** Names the first changed setting where the ledger is lost, and only its mark is left to compare with. */
    static Optional<String> conflict(Mark mark, Settings wanted) {
        return changed("kind", mark.kind(), wanted.kind())
                .or(() -> firstChange(mark.frozenSettings(), forMark(wanted)))
                .or(() -> wanted instanceof PoolSettings pool
                        ? slowedDateLine(mark.bound().perSecond(), pool)
                        : Optional.empty());
    }

    /**
     * The values that a mark records. They include those that may change by a planned handover, since a handover cannot
     * be checked without the ledger.
     */
    static Map<String, String> forMark(Settings settings) {
        Map<String, String> values = values(settings);
        values.put("cluster.index", Integer.toString(settings.common().cluster().index()));
        values.put("cluster.count", Integer.toString(settings.common().cluster().count()));
        if (settings instanceof PoolSettings pool) {
            values.put("spec.store", presence(pool.sql().isPresent()));
        }
        return values;
    }

    /** Says how the public form of IDs would differ, if it would. */
    static Optional<String> encodingDifference(Settings one, Settings other) {
        Map<String, String> others = withAbsent(encodingValues(other));
        return withAbsent(encodingValues(one)).entrySet().stream()
                .filter(field -> !field.getValue().equals(others.get(field.getKey())))
                .map(field -> field.getKey() + " was " + field.getValue())
                .findFirst();
    }

    private static Optional<String> clusterConflict(ClusterShare was, ClusterShare is) {
        if ((was.index() == is.index() && was.count() == is.count()) || (was.count() == 1 && is.wasAlone())) {
            return Optional.empty();
        }
        return Optional.of(
                "the chart has cluster.index %d and cluster.count %d, but had %d and %d when IDs were issued, and a change could repeat another cluster's: change them back%s"
                        .formatted(
                                is.index(),
                                is.count(),
                                was.index(),
                                was.count(),
                                was.count() == 1
                                        ? ", or follow the manual's steps for growing to several clusters"
                                        : ""));
    }

    private static Map<String, String> values(Settings settings) {
        Map<String, String> values = new LinkedHashMap<>();
        if (settings instanceof GeneratorSettings generator) {
            values.putAll(layoutValues(generator.layout()));
            if (settings.common().cluster().count() > 1) {
                values.put(
                        "spec.workers.min", Integer.toString(generator.workers().min()));
                values.put(
                        "spec.workers.max", Integer.toString(generator.workers().max()));
            }
        } else if (settings instanceof PoolSettings pool) {
            values.put("spec.start", presence(pool.start().isPresent()));
        }
        values.putAll(encodingValues(settings));
        return values;
    }

    private static Map<String, String> layoutValues(Layout layout) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("spec.layout.epoch", Instant.ofEpochMilli(layout.epochMs()).toString());
        values.put("spec.layout.tick", Durations.format(layout.tickMs()));
        values.put("spec.layout.timestampBits", Integer.toString(layout.timestampBits()));
        values.put("spec.layout.workerBits", Integer.toString(layout.workerBits()));
        if (layout.hasShards()) {
            values.put(SHARD_BITS, Integer.toString(layout.shardBits()));
        }
        values.put("spec.layout.sequenceBits", Integer.toString(layout.sequenceBits()));
        values.put("spec.layout.order", layout.order().name());
        return values;
    }

    private static Map<String, String> encodingValues(Settings settings) {
        EncodingSettings encoding = settings.common().encoding();
        Map<String, String> values = new LinkedHashMap<>();
        if (settings instanceof PoolSettings pool) {
            pool.period()
                    .ifPresent(period -> values.put(
                            PERIOD,
                            "by the %s in %s with %d digits"
                                    .formatted(period.unit(), period.timeZone(), period.digits())));
        }
        values.put("spec.encoding.format", encoding.format().name());
        values.put("spec.encoding.prefix", '"' + encoding.prefix() + '"');
        encoding.width().ifPresent(width -> values.put("spec.encoding.width", Integer.toString(width)));
        encoding.template().ifPresent(template -> values.put("spec.encoding.template", '"' + template + '"'));
        if (encoding.checkCharacter()) {
            values.put("spec.encoding.checkCharacter", "true");
        }
        values.put("spec.encoding.scramble", presence(encoding.scramble().isPresent()));
        encoding.scramble().ifPresent(scramble -> {
            values.put("spec.encoding.scramble.fingerprint", scramble.fingerprint());
            values.put("spec.encoding.scramble.min", Long.toString(scramble.min()));
            values.put("spec.max, which bounds the scrambling,", Long.toString(settings.maxId()));
        });
        return values;
    }

    private static Map<String, String> withAbsent(Map<String, String> values) {
        Map<String, String> all = new LinkedHashMap<>();
        OPTIONAL_FIELDS.forEach(field -> all.put(field, presence(false)));
        all.putAll(values);
        return all;
    }

    /** Another field that only one side has is covered by an earlier one, such as whether there is a scramble at all. */
    private static Optional<String> firstChange(Map<String, String> was, Map<String, String> wanted) {
        if (was.isEmpty()) {
            return Optional.empty(); // A mark that records no settings says nothing of them.
        }
        Map<String, String> is = withAbsent(wanted);
        return withAbsent(was).entrySet().stream()
                .flatMap(field ->
                        changed(field.getKey(), field.getValue(), is.getOrDefault(field.getKey(), field.getValue()))
                                .stream())
                .findFirst();
    }

    private static Optional<String> poolConflict(RangeAllocation ranges, PoolSettings is) {
        return slowedDateLine(ranges.settings().maxRate(), is)
                .or(() -> ranges.settings()
                        .sql()
                        .flatMap(was -> is.sql().flatMap(row -> changed("spec.store.sql.tag", was.tag(), row.tag()))))
                .or(() -> handoverConflict(ranges, is));
    }

    private static Optional<String> slowedDateLine(long wasMaxRate, PoolSettings is) {
        return (is.start().isEmpty() || is.period().isPresent()) && is.maxRate() < wasMaxRate
                ? Optional.of(
                        "spec.maxRate is %d, but was %d, and in a pool without a start it may only rise: set it to %d or more"
                                .formatted(is.maxRate(), wasMaxRate, wasMaxRate))
                : Optional.empty();
    }

    /**
     * Checks a pool that leaves a shared row, or begins to share with other clusters. Others have drawn or will draw
     * beside this ledger, so {@code spec.start} must say where it is safe to go on.
     */
    private static Optional<String> handoverConflict(RangeAllocation ranges, PoolSettings is) {
        PoolSettings was = ranges.settings();
        if (is.sql().isPresent() || is.start().orElse(Long.MAX_VALUE) > ranges.counter()) {
            return Optional.empty();
        }
        if (was.sql().isPresent()) {
            return Optional.of(
                    "spec.store is gone, but others may have drawn from its row: stop them, then set spec.start to the row's max_id, which is above %d"
                            .formatted(ranges.counter()));
        }
        return was.common().cluster().count() == is.common().cluster().count()
                ? Optional.empty()
                : Optional.of(
                        "other clusters will begin at spec.start, but this one has handed out IDs up to %d: set spec.start above that"
                                .formatted(ranges.counter()));
    }

    private static String presence(boolean present) {
        return present ? "set" : "absent";
    }

    private static Optional<String> changed(String field, Object was, Object is) {
        return was.equals(is)
                ? Optional.empty()
                : Optional.of(
                        "%s is %s, but was %s when IDs were issued, and a change could repeat them: change it back, or declare a resource with a new name"
                                .formatted(field, is, was));
    }
}
