package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestException;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestsTest {
    private static final String POOL = """
            apiVersion: firn.dev/v1alpha1
            kind: SegmentPool
            metadata:
              name: tickets
            spec:
              start: 1000
            """;
    private static final String POOL_AS_JSON =
            "{\n\t\"apiVersion\": \"firn.dev/v1alpha1\",\n\t\"kind\": \"SegmentPool\",\n\t\"metadata\": {\"name\": \"tickets\"},\n\t\"spec\": {\"start\": 1000}\n}\n";

    @TempDir
    private Path dir;

    @ParameterizedTest
    @CsvFileSource(resources = "/specs.csv", delimiter = '|', quoteCharacter = '`')
    void judgesSpecsAsTheApiServerDoes(Kind kind, String spec, String field) throws IOException {
        Path file = write(
                "{apiVersion: firn.dev/v1alpha1, kind: %s, metadata: {name: case}, spec: %s}".formatted(kind, spec));
        if (field == null) {
            assertThat(ManifestLoader.load(List.of(file)).resources())
                    .singleElement()
                    .matches(it -> it.settings().kind() == kind);
        } else {
            assertRefused(file, kind + " case: " + field);
        }
    }

    static Stream<String> sameAsThePool() {
        return Stream.of(
                POOL.replace("\n", "\r\n"),
                "\uFEFF" + POOL,
                "# 票号\n---\n" + POOL + "---\n# nothing more\n",
                POOL.replace("1000", "\"1000\" # quoted"),
                POOL.replace("1000", "1.0e+3"),
                POOL.replace("name: tickets", "name: tickets\n  namespace: default\n  labels: {team: shop}")
                        + "status: {used: 1%}\n",
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Other}\ndata: {1: x}\n---\n" + POOL,
                "apiVersion: v1\nkind: List\nitems:\n- " + POOL.replace("\n", "\n  "),
                POOL.replace("spec:", "spec:\n  <<: {start: 5}"));
    }

    @ParameterizedTest
    @MethodSource("sameAsThePool")
    void readsAFileAsPeopleSaveIt(String text) throws IOException {
        assertIsThePool(write(text));
    }

    @Test
    void readsJson() throws IOException {
        assertIsThePool(Files.writeString(dir.resolve("pool.json"), POOL_AS_JSON));
    }

    @Test
    void readsWhatPowerShellRedirects() throws IOException {
        assertIsThePool(Files.writeString(dir.resolve("pool.yaml"), "\uFEFF" + POOL, Charset.forName("UTF-16LE")));
    }

    @Test
    void readsTheManifestsOfAFolder() throws IOException {
        write(POOL);
        Files.writeString(dir.resolve("README.md"), "not: [yaml");
        assertIsThePool(dir);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind: SegmentPool | kind: Segmentpool | kind is "Segmentpool": use IdGenerator or SegmentPool
            v1alpha1          | v1                | apiVersion is "firn.dev/v1": use firn.dev/v1alpha1
            name: tickets     | name: Tickets     | metadata.name is "Tickets"
            name: tickets     | nmae: tickets     | metadata.nmae is not a known field
            spec:             | sepc:             | sepc is not a known field
            start:            | begin:            | spec.begin is not a known field: use one of aliases, allowedNamespaces
            1000              | .inf              | spec.start
            1000              | [1                | is not YAML
            spec:             | metadata:         | duplicate key metadata
            """)
    void namesTheFileAndTheField(String right, String wrong, String message) throws IOException {
        assertRefused(write(POOL.replace(right, wrong)), message);
    }

    @Test
    void refusesNamesakesAndFilesWithNothingToServe() throws IOException {
        assertRefused(write(POOL + "---\n" + POOL), "metadata.name is also that of a SegmentPool");
        assertRefused(write("# empty\n"), "found 0 IdGenerators and SegmentPools");
        assertRefused(dir.resolve("absent.yaml"), "no such file");
    }

    @Test
    void servesAliasesAndRefusesAClash() throws IOException {
        String aliased = POOL.replace("start:", "aliases: [ticket_id, tickets]\n  start:");
        assertThat(ManifestLoader.load(List.of(write(aliased))).bindings().format())
                .isEqualTo("tickets=default/tickets,ticket_id=default/tickets");
        assertRefused(
                write(aliased + "---\n" + aliased.replace("tickets", "seats")),
                "spec.aliases entry ticket_id is also that of a SegmentPool");
    }

    @Test
    void readsSecretsInBothForms() throws IOException {
        String secret =
                "---\n{apiVersion: v1, kind: Secret, metadata: {name: firn}, data: {a: b25l}, stringData: {b: two}}";
        Catalog catalog = ManifestLoader.load(List.of(write(POOL + secret)));
        assertThat(Stream.of("a", "b").map(key -> catalog.read("default", "firn", key)))
                .containsExactly("one", "two");
        assertThatThrownBy(() -> catalog.read("shop", "firn", "a")).hasMessageContaining("has no Secret firn");
        assertRefused(write(POOL + secret.replace("b25l", "one!")), "data.a is not Base64");
    }

    private Path write(String text) throws IOException {
        return Files.writeString(dir.resolve("manifest.yaml"), text);
    }

    private static void assertIsThePool(Path path) {
        assertThat(ManifestLoader.load(List.of(path)).resources())
                .singleElement()
                .satisfies(manifest -> {
                    assertThat(manifest.key()).isEqualTo(new ResourceKey("default", "tickets"));
                    assertThat(manifest.settings())
                            .isEqualTo(new PoolSettings(
                                    OptionalLong.of(1000),
                                    Long.MAX_VALUE,
                                    10_000,
                                    1_000,
                                    100_000_000,
                                    600_000,
                                    0,
                                    Optional.empty(),
                                    CommonSettings.DEFAULT));
                });
    }

    private static void assertRefused(Path file, String message) {
        assertThatThrownBy(() -> ManifestLoader.load(List.of(file)))
                .isInstanceOf(ManifestException.class)
                .hasMessageStartingWith(file + ": ")
                .hasMessageContaining(message);
    }
}
