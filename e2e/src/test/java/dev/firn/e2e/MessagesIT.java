package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.FirnResource;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Each mistake is met with its cause and its remedy. */
class MessagesIT {
    private static Namespace shop;

    @BeforeAll
    static void create() {
        shop = Namespace.create("messages");
    }

    @AfterAll
    static void delete() {
        shop.close();
    }

    @Test
    void aMisspeltName() {
        shop.creatingPod("typo", "ordres").run();
        shop.awaitDescription(
                "pod/typo", "UnknownResource", "no IdGenerator or SegmentPool named ordres", "correct the name");
        shop.kubectl("delete", "pod/typo", "--wait=false").run();
    }

    @Test
    void aMalformedAnnotation() {
        assertThat(shop.creatingPod("capitals", "Orders").attempt().err())
                .contains("firn.dev/ids", "\"Orders\" is no alias", "lower-case");
    }

    @Test
    void anImpossibleLayout() {
        assertThat(shop.applying(Namespace.manifest(Kind.IdGenerator, "wide", "{layout: {workerBits: 12}}"))
                        .attempt()
                        .err())
                .contains("spec.layout", "63 bits", "lower one of them");

        shop.generator("spent", "{layout: {timestampBits: 20}}");
        assertThat(shop.awaitCondition(Kind.IdGenerator, "spent", "InvalidSpec"))
                .contains("spec.layout ran out at 2026-01-01T00:17:28", "more timestampBits");
        shop.generator("spent", "{}");
        shop.awaitCondition(Kind.IdGenerator, "spent", "Granting");
    }

    @Test
    void aChangedLayout() {
        shop.generator("orders", "{}");
        shop.startPod("before", "orders");

        shop.generator("orders", "{layout: {sequenceBits: 11}}");
        assertThat(shop.awaitCondition(Kind.IdGenerator, "orders", "FrozenSettingChanged"))
                .contains("spec.layout.sequenceBits is 11, but was 12", "change it back");
        shop.awaitDescription("idgen/orders", "Warning  FrozenSettingChanged");
        shop.creatingPod("after", "orders").run();
        shop.awaitDescription("pod/after", "FrozenSettingChanged", "spec.layout.sequenceBits");

        shop.generator("orders", "{}");
        shop.awaitReady("after");
    }

    @Test
    void aSpentPool() {
        shop.pool("seats", "{start: 1, max: 50}");
        shop.startPod("usher", "seats");
        assertThat(shop.get("usher", "/v1/ids/seats?count=50").lines().mapToLong(Long::parseLong))
                .containsExactlyElementsOf(LongStream.rangeClosed(1, 50).boxed().toList());

        assertThat(shop.get("usher", "/v1/ids/seats")).contains("PoolSpent", "every ID up to 50", "Raise spec.max");
        assertThat(shop.awaitCondition(Kind.SegmentPool, "seats", "PoolSpent")).contains("Raise spec.max");
        assertThat(shop.kubectl("get", "segpool/seats").run()).containsPattern("seats +False +PoolSpent +50 +100%");

        shop.pool("seats", "{start: 1, max: 60}");
        assertThat(shop.awaitCondition(Kind.SegmentPool, "seats", "PoolNearlySpent"))
                .contains("75%");
        Waits.until(
                "it serves again",
                () -> assertThat(shop.get("usher", "/v1/ids/seats")).isEqualTo("51"));
    }

    @Test
    void aNameThatTheOtherKindHas() {
        shop.apply("{apiVersion: firn.dev/v1alpha1, kind: SegmentPool, metadata: {name: twin}}");
        shop.awaitCondition(Kind.SegmentPool, "twin", "Granting");
        shop.generator("twin", "{}");
        assertThat(shop.awaitCondition(Kind.IdGenerator, "twin", "NameTaken"))
                .contains("SegmentPool messages/twin", "Rename");
        shop.awaitCondition(Kind.SegmentPool, "twin", "Granting");
    }

    @ParameterizedTest
    @CsvFileSource(files = "../cli/src/test/resources/specs.csv", delimiter = '|', quoteCharacter = '`')
    void theApiServerJudgesSpecsAsFirnDevDoes(Kind kind, String spec, String field) {
        Command.Result result = shop.applying(Namespace.manifest(kind, "case", spec))
                .with("--dry-run=server", "-o", "json")
                .attempt();
        if (field == null) {
            assertThat(result.exitCode()).as(result.err()).isZero();
            assertThat(new KubernetesSerialization()
                            .unmarshal(result.out(), FirnResource.type(kind))
                            .validSpec(ClusterShare.WHOLE)
                            .settings()
                            .kind())
                    .as("the operator reads it")
                    .isEqualTo(kind);
        } else {
            assertThat(result.err()).contains(field);
            assertThat(result.exitCode()).isNotZero();
        }
    }
}
