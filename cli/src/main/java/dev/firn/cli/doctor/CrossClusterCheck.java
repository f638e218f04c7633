package dev.firn.cli.doctor;

import dev.firn.model.ResourceKey;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds settings with which two clusters can issue the same ID. */
final class CrossClusterCheck {
    /** One cluster's share, and the settings of its resources. */
    record ClusterSettings(String context, ClusterShare share, Map<ResourceKey, Settings> resources) {}

    private CrossClusterCheck() {}

    static Stream<Finding> find(List<ClusterSettings> clusters) {
        return IntStream.range(0, clusters.size())
                .boxed()
                .flatMap(i -> clusters.subList(i + 1, clusters.size()).stream()
                        .flatMap(other -> between(clusters.get(i), other)));
    }

    private static Stream<Finding> between(ClusterSettings one, ClusterSettings other) {
        String both = one.context + " and " + other.context;
        Stream<Finding> shares = sharesAreApart(one.share, other.share)
                ? Stream.empty()
                : Stream.of(new Finding(
                        one.share.count() == 1 && other.share.count() == 1
                                ? Finding.Severity.Warning
                                : Finding.Severity.Problem,
                        both,
                        "They have cluster.index %d of %d, and %d of %d."
                                .formatted(
                                        one.share.index(), one.share.count(), other.share.index(), other.share.count()),
                        "If they share IDs, give them the same cluster.count and different indexes."));
        return Stream.concat(
                shares,
                one.resources.entrySet().stream()
                        .flatMap(
                                it -> Optional.ofNullable(other.resources.get(it.getKey()))
                                        .flatMap(theirs -> conflict(it.getValue(), theirs))
                                        .stream()
                                        .map(
                                                cause -> Finding.problem(
                                                        both + ": " + it.getKey(),
                                                        cause + ", so both can issue the same ID.",
                                                        "Stop it in one of them. Apply the same manifest to both, under the same cluster.count and different indexes."))));
    }

    private static Optional<String> conflict(Settings one, Settings other) {
        if (one.kind() != other.kind()) {
            return Optional.of("Their kinds differ");
        }
        if (!publicIdSettings(one).equals(publicIdSettings(other))) {
            return Optional.of("Their encodings differ");
        }
        if (one instanceof GeneratorSettings a && other instanceof GeneratorSettings b) {
            boolean overlap = a.ownWorkers().min() <= b.ownWorkers().max()
                    && b.ownWorkers().min() <= a.ownWorkers().max();
            return a.layout().equals(b.layout())
                    ? Optional.of("Their workerIds overlap").filter(it -> overlap)
                    : Optional.of("Their layouts differ");
        }
        PoolSettings a = (PoolSettings) one;
        PoolSettings b = (PoolSettings) other;
        boolean apart = sharesAreApart(a.common().cluster(), b.common().cluster())
                || a.start().orElse(1) > b.max()
                || b.start().orElse(1) > a.max()
                || (a.sql().isPresent() && a.sql().equals(b.sql()));
        return apart ? Optional.empty() : Optional.of("Their ranges overlap");
    }

    /**
     * Returns everything that shapes a public ID. The location of the key does not, and may differ between clusters.
     */
    private static List<?> publicIdSettings(Settings settings) {
        EncodingSettings encoding = settings.common().encoding();
        return List.of(
                settings.textForm(),
                encoding.scramble().map(it -> List.of(it.fingerprint(), it.min(), settings.maxId())));
    }

    private static boolean sharesAreApart(ClusterShare one, ClusterShare other) {
        return one.count() == other.count() && one.index() != other.index();
    }
}
