package dev.firn.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.bench.Rounds.Contender;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The arithmetic behind the report. Nothing is timed here. */
class ReportTest {
    @Test
    void verdictRestsOnTheMedianOfEachRoundsRatio() {
        Series firn = new Series(List.of(10.0, 30.0, 44.0));
        Series peer = new Series(List.of(20.0, 10.0, 40.0));

        String table = ReportRow.table(List.of(
                ReportRow.ratio("Draw", "M/s", firn, "X", peer, Target.atLeast(1.2)),
                ReportRow.figure("Fail", "errors", 0, Target.atMost(0))));

        assertThat(table).isEqualTo("""
                | Work | Firn     | Peer      | Ratio                | Target | Result |
                | ---  | ---      | ---       | ---                  | ---    | ---    |
                | Draw | 30 M/s   | 20 M/s, X | 1.100 (0.50 to 3.00) | >= 1.2 | MISSED |
                | Fail | 0 errors |           |                      | <= 0   | met    |
                """);
    }

    @Test
    void contendersTakeTurnsAndWarmUpsDoNotCount() throws Exception {
        AtomicInteger turns = new AtomicInteger();
        Contender<Integer> one = new Contender<>(span -> turns.incrementAndGet());
        Contender<Integer> other = new Contender<>(span -> turns.incrementAndGet());

        new Rounds(1, 2, Duration.ZERO).interleave(one, other);

        assertThat(one.series(Integer::doubleValue).values()).containsExactly(4.0, 5.0);
        assertThat(other.series(Integer::doubleValue).values()).containsExactly(3.0, 6.0);
    }
}
