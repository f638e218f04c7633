package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @Test
    void socketComesBeforeUrlAndBlankIsUnset() {
        assertThat(new FirnBuilder(Map.of("FIRN_SOCKET", "/a/firn.sock", "FIRN_URL", "http://localhost:1"))
                        .address()
                        .orElseThrow())
                .hasToString("/a/firn.sock");
        assertThat(new FirnBuilder(Map.of("FIRN_SOCKET", "", "FIRN_URL", "http://[::1]:7410/, https://ids.example"))
                        .address()
                        .orElseThrow())
                .hasToString("http://[::1]:7410,https://ids.example:443");
    }

    @Test
    void missingAddressSaysWhatToSet() {
        assertThatThrownBy(new FirnBuilder(Map.of())::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContainingAll("FIRN_SOCKET", "FIRN_URL", "firn.dev/ids", "firn dev");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost:7410",
                "ftp://localhost",
                "http://localhost,",
                "http://localhost:0",
                "http://localhost:65536",
                "http://localhost/v1",
                "http://me:secret@localhost"
            })
    void badUrlNamesItsVariable(String url) {
        assertThatThrownBy(new FirnBuilder(Map.of("FIRN_URL", url))::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContaining("FIRN_URL")
                .hasMessageNotContaining("secret");
    }

    @Test
    void anEmbeddedPodWithoutTheArtifactIsToldWhatToAdd() {
        assertThatThrownBy(new FirnBuilder(Map.of("FIRN_MODE", "embedded"))::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContainingAll("firn.dev/mode: embedded", "dev.firn:firn-embedded");
    }

    @ParameterizedTest
    @CsvSource({
        "FIRN_KEY,two secret words",
        "FIRN_KEY,secret\u00e9",
        "FIRN_KEY_FILE,/no/such/secret",
        "FIRN_CA_FILE,pom.xml"
    })
    void aBadKeyOrCaNamesItsVariableAndQuotesNoKey(String variable, String value) {
        assertThatThrownBy(new FirnBuilder(Map.of("FIRN_URL", "https://localhost", variable, value))::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContaining(variable)
                .hasMessageNotContaining("secret");
    }

    @Test
    void badSettingsAreRefusedAtOnce() {
        assertThatThrownBy(() -> Firn.builder().socket(Path.of("x".repeat(107))))
                .hasMessageContaining("socket is");
        assertThatThrownBy(() -> Firn.builder().timeout(Duration.ZERO)).hasMessageContaining("timeout is");
        assertThatThrownBy(() -> Firn.builder().timeout(Duration.ofHours(1))).hasMessageContaining("timeout is");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\tb", "a\uD800", "a\uFFFD", "a\r\nHost: x"})
    void badNameIsRefusedInOneLine(String name) {
        try (Firn firn = Firn.builder().socket(Path.of("unused.sock")).connect()) {
            assertThatThrownBy(() -> firn.ids(name))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("The name is")
                    .hasMessageNotContaining("\n");
        }
    }

    @Test
    void namesAreBounded() {
        Firn firn = Firn.inMemory();
        IntStream.range(0, PerName.MAX_NAMES).forEach(index -> firn.ids("name" + index));

        assertThatThrownBy(() -> firn.ids("more")).hasMessageContaining("1024");
        assertThat(firn.ids("name0").nextLong()).isPositive();
    }

    @Test
    void inMemoryIdsRiseFromWhereDoublesRoundUntilClosed() {
        Firn firn = Firn.inMemory();
        Ids orders = firn.ids("orders");

        assertThat(orders.nextLong()).isEqualTo((1L << 53) + 1);
        assertThat(firn.idsPerThread("orders").nextLong()).isEqualTo((1L << 53) + 2);
        assertThat(firn.status().isReady()).isTrue();
        firn.close();
        assertThatThrownBy(orders::nextLong).isInstanceOf(IllegalStateException.class);
    }
}
