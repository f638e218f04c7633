package dev.firn.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WaiterQueueTest {
    @Test
    void keepsTheOrderOfArrivalAndTheTotalThroughAnyRemovals() {
        Random random = new Random(1);
        WaiterQueue<Integer> queue = new WaiterQueue<>(count -> count);
        List<Integer> expected = new ArrayList<>();
        for (int count = 1; count <= 1_000; count++) {
            queue.add(count);
            expected.add(count);
            Integer leaving = random.nextInt(2 * count);
            queue.remove(leaving);
            expected.remove(leaving);
            if (count % 50 == 0) {
                List<Integer> offered = new ArrayList<>();
                queue.removeIf(waiter -> offered.add(waiter) && waiter % 3 == 0);
                assertThat(offered).isEqualTo(expected);
                expected.removeIf(waiter -> waiter % 3 == 0);
            }

            assertThat(queue.stream().toList()).isEqualTo(expected);
            assertThat(queue.wantedIds())
                    .isEqualTo(expected.stream().mapToLong(waiter -> waiter).sum());
        }
    }
}
