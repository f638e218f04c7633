package dev.firn.core.ledger;

import dev.firn.core.settings.ClusterShare;
import dev.firn.core.settings.Durations;
import dev.firn.core.settings.Encoding;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.RangeAllocation;
import java.time.Instant;
import java.util.Optional;

/** The settings that cannot change once an ID may have been issued. */
public final class FrozenSettings {
    private FrozenSettings() {}

    /** The one that the spec would change, with the remedy. */
    public static Optional<String> conflict(Allocation allocation, Settings wanted) {
        Settings frozen = allocation.settings();
        return changed("kind", frozen.kind(), wanted.kind())
                .or(() -> clusterConflict(
                        frozen.common().cluster(), wanted.common().cluster()))
                .or(() -> allocation instanceof RangeAllocation ranges
                        ? poolConflict(ranges, (PoolSettings) wanted)
                        : generatorConflict((GeneratorSettings) frozen, (GeneratorSettings) wanted))
                .or(() -> encodingConflict(frozen, wanted));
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

    private static Optional<String> generatorConflict(GeneratorSettings was, GeneratorSettings is) {
        return layoutConflict(was.layout(), is.layout())
                .or(() -> was.common().cluster().count() == 1
                        ? Optional.empty()
                        : changed(
                                        "spec.workers.min",
                                        was.workers().min(),
                                        is.workers().min())
                                .or(() -> changed(
                                        "spec.workers.max",
                                        was.workers().max(),
                                        is.workers().max())));
    }

    private static Optional<String> layoutConflict(Layout was, Layout is) {
        return changed("spec.layout.epoch", Instant.ofEpochMilli(was.epochMs()), Instant.ofEpochMilli(is.epochMs()))
                .or(() -> changed("spec.layout.tick", Durations.format(was.tickMs()), Durations.format(is.tickMs())))
                .or(() -> changed("spec.layout.timestampBits", was.timestampBits(), is.timestampBits()))
                .or(() -> changed("spec.layout.workerBits", was.workerBits(), is.workerBits()))
                .or(() -> changed("spec.layout.sequenceBits", was.sequenceBits(), is.sequenceBits()))
                .or(() -> changed("spec.layout.order", was.order(), is.order()));
    }

    private static Optional<String> poolConflict(RangeAllocation ranges, PoolSettings is) {
        PoolSettings was = ranges.settings();
        if (was.start().isEmpty() && is.start().isEmpty() && is.maxRate() < was.maxRate()) {
            return Optional.of(
                    "spec.maxRate is %d, but was %d, and in a pool without a start it may only rise: set it to %d or more"
                            .formatted(is.maxRate(), was.maxRate(), was.maxRate()));
        }
        return changed(
                        "spec.start",
                        presence(was.start().isPresent()),
                        presence(is.start().isPresent()))
                .or(() -> handoverConflict(ranges, is));
    }

    /** Where others have drawn or will draw beside this ledger, the spec itself must say where it is safe to go on. */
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

    private static Optional<String> encodingConflict(Settings frozen, Settings wanted) {
        Encoding was = frozen.common().encoding();
        Encoding is = wanted.common().encoding();
        return changed("spec.encoding.format", was.format(), is.format())
                .or(() -> changed("spec.encoding.prefix", '"' + was.prefix() + '"', '"' + is.prefix() + '"'))
                .or(() -> changed(
                        "spec.encoding.scramble",
                        presence(was.scramble().isPresent()),
                        presence(is.scramble().isPresent())))
                .or(() -> was.scramble().flatMap(old -> {
                    Encoding.Scramble next = is.scramble().orElseThrow();
                    return changed("spec.encoding.scramble.fingerprint", old.fingerprint(), next.fingerprint())
                            .or(() -> changed("spec.encoding.scramble.min", old.min(), next.min()))
                            .or(() ->
                                    changed("spec.max, which bounds the scrambling,", frozen.maxId(), wanted.maxId()));
                }));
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
