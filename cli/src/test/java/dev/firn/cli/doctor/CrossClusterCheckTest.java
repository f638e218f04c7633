package dev.firn.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.ResourceKey;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Preset;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CrossClusterCheckTest {
    private static final ClusterShare FIRST = new ClusterShare(0, 4, false);
    private static final ClusterShare SECOND = new ClusterShare(1, 4, false);

    @Test
    void properSharesDoNotClash() {
        for (Settings settings : List.of(GeneratorSettings.DEFAULT, PoolSettings.DEFAULT)) {
            assertThat(causes(FIRST, settings, SECOND, settings)).isEmpty();
        }
    }

    @Test
    void equalIndexesAndUnequalCountsDo() {
        assertThat(causes(FIRST, GeneratorSettings.DEFAULT, FIRST, GeneratorSettings.DEFAULT))
                .contains("cluster.index 0 of 4, and 0 of 4", "workerIds overlap");
        assertThat(causes(SECOND, Specs.poolFrom(1), new ClusterShare(5, 8, false), Specs.poolFrom(1)))
                .contains("ranges overlap");
    }

    @Test
    void differingManifestsDoWhateverTheShares() {
        assertThat(causes(FIRST, GeneratorSettings.DEFAULT, SECOND, Specs.generator(Preset.Leaf.layout())))
                .contains("layouts differ");
        assertThat(causes(FIRST, GeneratorSettings.DEFAULT, SECOND, PoolSettings.DEFAULT))
                .contains("kinds differ");
        assertThat(causes(FIRST, Specs.workers(1_024), SECOND, Specs.workers(512)))
                .contains("workerIds overlap");
    }

    @Test
    void loneClustersWithPoolsApartGetOnlyAWarning() {
        assertThat(causes(ClusterShare.WHOLE, Specs.pool(1, 99, 1), ClusterShare.WHOLE, Specs.poolFrom(100)))
                .startsWith("Warning")
                .doesNotContain("Problem");
    }

    private static String causes(ClusterShare one, Settings ofOne, ClusterShare other, Settings ofOther) {
        ResourceKey orders = new ResourceKey("shop", "orders");
        return CrossClusterCheck.find(List.of(
                        new CrossClusterCheck.ClusterSettings("a", one, Map.of(orders, Specs.in(one, ofOne))),
                        new CrossClusterCheck.ClusterSettings("b", other, Map.of(orders, Specs.in(other, ofOther)))))
                .map(it -> it.severity() + " " + it.cause())
                .collect(Collectors.joining("\n"));
    }
}
