package dev.firn.granter;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.settings.WorkerRange;
import dev.firn.model.testing.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PublicFormTest {
    private static final String SECRET = "0123456789abcdef";

    static Stream<Settings> kinds() {
        return Stream.of(GeneratorSettings.DEFAULT, Specs.poolFrom(1));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theKeyComesWithTheGrantAndSurvivesARestartWithoutTheOperator(Settings settings) {
        TestCluster cluster = TestCluster.with(Specs.encoded(scrambled(SECRET, 1), settings));
        assertRefused(Reason.SecretUnavailable, cluster.newPod()::next).contains("no Secret firn");
        assertThat(cluster.ledger().frozen()).isFalse();

        cluster.sources.secretsByKey.put("key", SECRET + "\r\n");
        TestPod pod = cluster.newPod();
        pod.next();
        cluster.stopOperator();
        pod.restart();
        ScrambleKey key = ScrambleKey.derive(SECRET, 1, settings.maxId());
        assertThat(pod.allocator().form()).contains(new PublicForm(Format.Base62, "ord_", Optional.of(key)));
        assertThat(pod.allocator().form() + " " + cluster.ledger()).doesNotContain(key.aesHex(), SECRET);
    }

    @Test
    void anotherOrAShortKeyIsRefused() {
        TestCluster cluster = TestCluster.with(Specs.encoded(scrambled(SECRET, 1), Specs.poolFrom(1)));
        cluster.sources.secretsByKey.put("key", SECRET + "!");
        assertRefused(Reason.SecretUnavailable, cluster.newPod()::next)
                .contains(ScrambleKey.fingerprint(SECRET + "!"), "put their key back")
                .doesNotContain(SECRET);
        cluster.sources.secretsByKey.put("key", "short");
        assertRefused(Reason.SecretUnavailable, cluster.newPod()::next).contains("too short");
    }

    @Test
    void allThatShapesAPublicIdIsFrozen() {
        EncodingSettings encoding = scrambled(SECRET, 1);
        TestCluster cluster = TestCluster.with(Specs.encoded(encoding, Specs.poolFrom(5)));
        cluster.sources.secretsByKey.put("key", SECRET);
        cluster.newPod().next();
        Map<String, Settings> changes = Map.of(
                "spec.encoding.format",
                        Specs.encoded(
                                new EncodingSettings(Format.Base32, "ord_", encoding.scramble()), Specs.poolFrom(5)),
                "spec.encoding.prefix",
                        Specs.encoded(new EncodingSettings(Format.Base62, "", encoding.scramble()), Specs.poolFrom(5)),
                "spec.encoding.scramble is absent",
                        Specs.encoded(new EncodingSettings(Format.Base62, "ord_", Optional.empty()), Specs.poolFrom(5)),
                "spec.encoding.scramble.fingerprint", Specs.encoded(scrambled(SECRET + "!", 1), Specs.poolFrom(5)),
                "spec.encoding.scramble.min", Specs.encoded(scrambled(SECRET, 5), Specs.poolFrom(5)),
                "spec.max", Specs.encoded(encoding, Specs.pool(5, 1_000_000, 10)));
        changes.forEach((field, changed) ->
                assertThat(cluster.declare(changed).conflict().orElseThrow()).startsWith(field));
    }

    @Test
    void aWidthTemplateOrCheckCharacterIsNeitherAddedNorRemoved() {
        Settings plain = Specs.pool(1, 999, 10);
        Map.of(
                        "spec.encoding.width", Specs.encoding(Format.Decimal, 3, "", false),
                        "spec.encoding.template", Specs.encoding(Format.Decimal, 0, "{number}0", false),
                        "spec.encoding.checkCharacter", Specs.encoding(Format.Decimal, 0, "", true))
                .forEach((field, encoding) -> {
                    List<Settings> both = List.of(plain, Specs.encoded(encoding, plain));
                    for (int first = 0; first < 2; first++) {
                        TestCluster cluster = TestCluster.with(both.get(first));
                        cluster.newPod().next();
                        assertThat(cluster.declare(both.get(1 - first))
                                        .conflict()
                                        .orElseThrow())
                                .startsWith(field);
                    }
                });
    }

    @Test
    void everyRawIdMustBeInTheScrambledRange() {
        assertThatThrownBy(() -> Specs.encoded(scrambled(SECRET, 6), Specs.poolFrom(5)))
                .hasMessage("spec.encoding.scramble.min is 6: use 1 to 5");
    }

    @Test
    void idsAreAboveWhatTheSpecSaysWhichTheLayoutMustHavePassed() {
        TestCluster cluster = TestCluster.with(GeneratorSettings.DEFAULT);
        TestPod slow = cluster.newPod();
        slow.next();
        slow.stop();
        long above = Layout.DEFAULT.id(Layout.DEFAULT.tickAt(cluster.clock.wallMs() + 3_000), 0, 7);
        GeneratorSettings defaults = GeneratorSettings.DEFAULT;
        GeneratorSettings raised = new GeneratorSettings(
                defaults.layout(),
                new WorkerRange(0, 7),
                above,
                defaults.leaseDurationMs(),
                defaults.clock(),
                defaults.common());
        assertThat(cluster.declare(raised).specProblem().orElseThrow().detail())
                .contains("spec.above", "does not pass until");

        cluster.pass(3_001);
        TestPod pod = cluster.newPod();
        pod.clock.step(-4_000);
        assertThat(pod.next()).isGreaterThan(above);
    }

    @Test
    void randomGapsVaryWithinTheirBoundAndRepeatNothing() {
        PoolSettings pool = new PoolSettings(
                OptionalLong.of(1),
                Long.MAX_VALUE,
                1_000_000,
                1_000,
                1_000,
                1_000,
                4,
                Optional.empty(),
                Specs.common(new ClusterShare(1, 2, false)));
        TestPod pod = TestCluster.with(pool).newPod();
        List<Long> ids = new ArrayList<>(pod.list(5_000));
        Stream.generate(pod::next).limit(2_000).forEach(ids::add);
        assertThat(IntStream.range(1, ids.size()).mapToObj(i -> ids.get(i) - ids.get(i - 1)))
                .containsOnly(2L, 4L, 6L, 8L, 10L);
    }

    private static EncodingSettings scrambled(String secret, long min) {
        return new EncodingSettings(
                Format.Base62,
                "ord_",
                Optional.of(new EncodingSettings.Scramble("firn", "key", ScrambleKey.fingerprint(secret), min)));
    }
}
