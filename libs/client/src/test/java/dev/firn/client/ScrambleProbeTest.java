package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScrambleProbeTest {
    @ParameterizedTest
    @EnumSource
    void formatAndPrefixAreNotScrambling(Format format) {
        assertThat(probe(new PublicForm(format, "", Optional.empty()))).isFalse();
        assertThat(probe(new PublicForm(format, "t1_", Optional.empty()))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "1, 20", "1, 1000", "500, 1000", "1, 9223372036854775807"})
    void scramblingIsNoticedWithAnyKeyAndRange(long min, long max) {
        for (Format format : Format.values()) {
            for (int key = 0; key < 200; key++) {
                Optional<ScrambleKey> scramble =
                        Optional.of(ScrambleKey.derive("a key of enough length " + key, min, max));

                assertThat(probe(new PublicForm(format, "", scramble))).isTrue();
            }
        }
    }

    @Test
    void anotherRefusalGivesNoVerdict() {
        FirnRefusedException refusal = new FirnRefusedException(new Problem("UnknownName", "Add it."));

        assertThatThrownBy(() -> ScrambleProbe.isScrambled(raw -> {
                    throw refusal;
                }))
                .isSameAs(refusal);
    }

    private static boolean probe(PublicForm form) {
        IdCodec codec = new IdCodec(form);
        return ScrambleProbe.isScrambled(raw -> {
            if (!codec.covers(raw)) {
                throw new FirnRefusedException(new Problem("BadRequest", raw + " is not an ID."));
            }
            return codec.encode(raw);
        });
    }
}
