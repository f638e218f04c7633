package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.protocol.Reason;
import dev.firn.model.testing.FakeClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkewCheckedClockTest {
    private final FakeClock server = new FakeClock();
    private final FakeClock replica = server.anotherMachine();
    private final SkewCheckedClock checked = new SkewCheckedClock(replica);

    @Test
    void hasNoTimeBeforeTheFirstResponse() {
        assertRefused(Reason.StoreUnavailable, checked::nowMs);
    }

    @ParameterizedTest
    @ValueSource(longs = {-4_000, 0, 4_000})
    void givesItsOwnTimeWhileThatAgrees(long skewMs) {
        replica.step(skewMs);
        respondAfter(0);
        assertThat(checked.nowMs()).isEqualTo(server.wallMs() + skewMs);
    }

    @ParameterizedTest
    @ValueSource(longs = {-5_001, 5_001, 3_600_000})
    void refusesFromTheMomentOfAStepUntilItIsUndone(long stepMs) {
        respondAfter(0);
        replica.step(stepMs);
        assertRefused(Reason.OperatorClockSkewed, checked::nowMs).contains("time synchronization");
        replica.step(-stepMs);
        assertThat(checked.nowMs()).isEqualTo(server.wallMs());
    }

    @Test
    void oneSlowResponseDoesNotCastDoubtOnAGoodClock() {
        respondAfter(0);
        respondAfter(30_000);
        assertThat(checked.nowMs()).isEqualTo(server.wallMs());
    }

    @Test
    void aSlowResponseAloneProvesNothing() {
        respondAfter(30_000);
        assertRefused(Reason.OperatorClockSkewed, checked::nowMs);
    }

    @Test
    void aMachineThatSleptLearnsFromTheNextResponseThatItIsBehind() {
        respondAfter(0);
        server.advance(60_000);
        replica.sleptFor(60_000);
        replica.step(-60_000);
        respondAfter(0);
        assertRefused(Reason.OperatorClockSkewed, checked::nowMs);
    }

    private void respondAfter(long latencyMs) {
        long sentAtMs = replica.monotonicMs();
        server.advance(latencyMs);
        checked.observe(sentAtMs, server.wallMs() / 1_000 * 1_000);
    }
}
