package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Shows that the checks on which the cluster tests rely can fail. */
class CollectedAnswersTest {
    @Test
    void countsAnIdThatTwoPodsDrewUnderOneName() {
        CollectedAnswers collected = new CollectedAnswers(
                List.of(answer("a,a,orders,1,200,one", "1\n2\n3\n"), answer("b,b,orders,1,200,one", "3\n4")));
        assertThat(collected.summary()).isEqualTo("5 IDs from 2 pods, 1 duplicates");
        assertThatThrownBy(collected::assertUniqueAndRising).hasMessageContaining("duplicates");
    }

    @Test
    void letsTwoResourcesYieldTheSameNumber() {
        CollectedAnswers collected = new CollectedAnswers(
                List.of(answer("a,a,orders,1,200,one", "1"), answer("a,a,tickets,1,200,one", "1")));
        assertThat(collected.duplicates()).isZero();
        assertThat(collected.outOfOrder()).isZero();
    }

    @Test
    void countsAFallBetweenRoundsAndAnIdThatIsNotPositive() {
        CollectedAnswers collected = new CollectedAnswers(List.of(
                answer("a,a,orders,10,200,one", "5"),
                answer("a,a,orders,9,200,one", "6"),
                answer("b,b,orders,1,200,one", "0")));
        assertThat(collected.outOfOrder()).isEqualTo(2);
    }

    @Test
    void letsIdsFallBetweenTwoStreamsOfAPodButNotRepeat() {
        CollectedAnswers collected = new CollectedAnswers(
                List.of(answer("a,a,orders,1,200,one", "5\n6"), answer("a,a,orders,2,200,two", "4\n5")));
        assertThat(collected.outOfOrder()).isZero();
        assertThat(collected.duplicates()).isOne();
    }

    @Test
    void keepsRefusalsApartFromIds() {
        CollectedAnswers collected = new CollectedAnswers(List.of(answer("a,a,orders,1,503,one", "{}")));
        assertThat(collected.summary()).isEqualTo("0 IDs from 0 pods, 0 duplicates");
        assertThat(collected.failures()).hasSize(1);
    }

    private static Answer answer(String label, String body) {
        return new Answer(Answer.Label.parse(label), body);
    }
}
