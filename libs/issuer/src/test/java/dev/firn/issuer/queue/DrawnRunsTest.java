package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.allocator.DrawResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrawnRunsTest {
    @ParameterizedTest
    @CsvSource({"9, 5, 10", "10, 4, 13", "12, 4, 13", "15, 3, 16", "16, 2, 100", "99, 2, 100", "100, 1, 101"})
    void dropsThroughAnIdAndKeepsTheRest(long through, int left, long next) {
        DrawnRuns runs = new DrawnRuns();
        runs.add(new DrawResult.Run(10, 3, 3));
        runs.add(new DrawResult.Run(100, 2, 1));

        runs.dropThrough(through);

        assertThat(runs.size()).isEqualTo(left);
        assertThat(runs.take(1).first()).isEqualTo(next);
    }
}
