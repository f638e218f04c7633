package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Every fault once or, for {@code e2e/soak}, in random order for {@code chaos.minutes}. Every ID is compared. */
class ChaosIT {
    @Test
    void noFaultYieldsADuplicateAndServiceComesBack() {

        long seed = Long.getLong("chaos.seed", 0);
        Instant end = Instant.now().plus(Duration.ofMinutes(Long.getLong("chaos.minutes", 0)));
        Random random = new Random(seed);
        System.out.println("Chaos seed " + seed);

        // After an etcd restore, new generators stamp ahead for a lease, which would disturb other tests.
        try (Cluster cluster = Cluster.another()) {
            Chaos chaos = new Chaos(Namespace.create(cluster, "chaos"));
            List<Runnable> faults = new ArrayList<>(chaos.faults());
            do {
                // The restore takes back all that the other faults led to.
                chaos.acrossAnEtcdRestore(() -> faults.forEach(Runnable::run));
                chaos.recreateAsVeleroDoes();
                Collections.shuffle(faults, random);
            } while (Instant.now().isBefore(end));

            CollectedAnswers collected = chaos.finish();
            System.out.println("IDs by workload: "
                    + collected.answers().stream()
                            .collect(Collectors.groupingBy(
                                    answer -> answer.label().pod().split("-", -1)[0],
                                    Collectors.summingLong(
                                            answer -> answer.ids().count()))));
            collected.assertUniqueAndRising();
            assertThat(collected.failures()).as("the faults were felt").isNotEmpty();
        }
    }
}
