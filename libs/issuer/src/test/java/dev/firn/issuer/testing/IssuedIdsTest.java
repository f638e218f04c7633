package dev.firn.issuer.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.issuer.allocator.DrawResult;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IssuedIdsTest {
    private final IssuedIds issued = new IssuedIds();

    @ParameterizedTest
    @CsvSource({"100, 1", "116, 1", "92, 3", "116, 9", "0, 100"})
    void findsEveryKindOfOverlap(long first, int count) {
        issued.add(new DrawResult.Run(100, 5, 4));
        assertThatThrownBy(() -> issued.add(new DrawResult.Run(first, count, 4)))
                .hasMessageStartingWith("Duplicate");
    }

    @Test
    void acceptsRunsThatTouchOrInterleave() {
        LongStream.of(100, 101, 120, 80).forEach(first -> issued.add(new DrawResult.Run(first, 5, 4)));
        assertThat(issued.count()).isEqualTo(20);
    }
}
