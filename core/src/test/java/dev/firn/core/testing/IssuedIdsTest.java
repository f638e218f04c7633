package dev.firn.core.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.core.issue.Draw;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IssuedIdsTest {
    private final IssuedIds issued = new IssuedIds();

    @ParameterizedTest
    @CsvSource({"100, 1", "116, 1", "92, 3", "116, 9", "0, 100"})
    void findsEveryKindOfOverlap(long first, int count) {
        issued.add(new Draw.Run(100, 5, 4));
        assertThatThrownBy(() -> issued.add(new Draw.Run(first, count, 4))).hasMessageStartingWith("Duplicate");
    }

    @Test
    void acceptsRunsThatTouchOrInterleave() {
        LongStream.of(100, 101, 120, 80).forEach(first -> issued.add(new Draw.Run(first, 5, 4)));
        assertThat(issued.count()).isEqualTo(20);
    }
}
