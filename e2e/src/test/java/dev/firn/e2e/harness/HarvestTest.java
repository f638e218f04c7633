package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The checks on which the cluster tests rest can fail. */
class HarvestTest {
    @Test
    void countsAnIdThatTwoPodsDrewUnderOneName() {
        Harvest harvest =
                new Harvest(List.of(answer("a,a,orders,1,200", "1\n2\n3\n"), answer("b,b,orders,1,200", "3\n4")));
        assertThat(harvest.summary()).isEqualTo("5 IDs from 2 pods, 1 duplicates");
        assertThatThrownBy(harvest::assertUniqueAndRising).hasMessageContaining("duplicates");
    }

    @Test
    void letsTwoResourcesYieldTheSameNumber() {
        Harvest harvest = new Harvest(List.of(answer("a,a,orders,1,200", "1"), answer("a,a,tickets,1,200", "1")));
        assertThat(harvest.duplicates()).isZero();
        assertThat(harvest.falls()).isZero();
    }

    @Test
    void countsAFallBetweenRoundsAndAnIdThatIsNotPositive() {
        Harvest harvest = new Harvest(List.of(
                answer("a,a,orders,10,200", "5"), answer("a,a,orders,9,200", "6"), answer("b,b,orders,1,200", "0")));
        assertThat(harvest.falls()).isEqualTo(2);
    }

    @Test
    void keepsRefusalsApartFromIds() {
        Harvest harvest = new Harvest(List.of(answer("a,a,orders,1,503", "{}")));
        assertThat(harvest.summary()).isEqualTo("0 IDs from 0 pods, 0 duplicates");
        assertThat(harvest.failures()).hasSize(1);
    }

    private static Answer answer(String label, String body) {
        return new Answer(Answer.Label.parse(label), body);
    }
}
