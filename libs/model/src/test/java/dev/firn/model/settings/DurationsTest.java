package dev.firn.model.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0s, 0, 0ms", "100ms, 100, 100ms", "60s, 60000, 1m", "1h30m, 5400000, 90m", "1m1ms, 60001, 60001ms"})
    void readsAnyUnitsAndWritesTheLargestExactOne(String text, long durationMs, String formatted) {
        assertThat(Durations.parseMs("spec.x", text)).isEqualTo(durationMs);
        assertThat(Durations.format(durationMs)).isEqualTo(formatted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1s", "1.5s", "1d", "1 s", "1s\n", "9999999999h"})
    void namesTheFieldOfAnythingElse(String text) {
        assertThatThrownBy(() -> Durations.parseMs("spec.x", text))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith("spec.x is");
    }
}
