package dev.firn.model.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrderCheckerTest {
    @Test
    void agreesWithComparingEveryPairOfCalls() {
        Random random = new Random(1);
        int violations = 0;
        for (int history = 0; history < 2_000; history++) {
            OrderChecker checker = new OrderChecker();
            List<long[]> calls = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                long start = random.nextInt(20);
                long first = start + random.nextInt(12);
                long[] call = {start, start + random.nextInt(6), first, first + random.nextInt(2)};
                calls.add(call);
                checker.record(call[0], call[1], call[2], call[3]);
            }
            boolean expected = calls.stream()
                    .anyMatch(earlier ->
                            calls.stream().anyMatch(later -> earlier[1] < later[0] && later[2] <= earlier[3]));
            assertThat(checker.violation().isPresent()).isEqualTo(expected);
            violations += expected ? 1 : 0;
        }
        assertThat(violations).isBetween(200, 1_800);
    }
}
