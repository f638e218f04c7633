package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.settings.Period;
import dev.firn.model.testing.Catches;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class MidnightTest extends QueueFixture {
    /** The test's clock starts 2 s before this period's midnight. */
    private static final Period PERIOD = new Period(Period.Unit.Day, ZoneOffset.ofTotalSeconds(-2), 6);

    @Test
    @Catches(value = "serves-drawn-ids-of-old-date", failure = "yesterday")
    void idsThatWereDrawnForACallerWhoLeftAreNotServedAfterMidnight() {
        TestCaller leaving = submit(100);
        Range range = new Range(20261231_000001L, 20261231_000010L);
        answer(token -> new Reply.Dated(
                token,
                PERIOD,
                scheduler.clock.wallMs(),
                20261231,
                20261231,
                PublicForm.PLAIN,
                new RangeGrant("ledger", token, range, 600_000, 0, PublicForm.PLAIN)));
        leaving.gone = true;
        scheduler.pass(1_500);
        assertThat(queue.drawAtOnce(1).first()).isEqualTo(range.first());
        assertThat(queue.validForMs(range.first())).hasValue(500);

        scheduler.pass(500);
        assertThat(queue.drawAtOnce(1)).as("an ID of yesterday").isNull();
        assertThat(queue.validForMs(range.first())).hasValue(0);
    }

    @Test
    void aPodStartsThoughThePeriodIsSpent() {
        queue.upkeep();
        assertThat(queue.hasStarted()).isFalse();

        answer(token -> new Reply.Dated(
                token,
                PERIOD,
                scheduler.clock.wallMs(),
                20261231,
                20261231,
                PublicForm.PLAIN,
                Refusal.periodSpent(queue.status().resource(), PERIOD, 20261231)));

        assertThat(queue.hasStarted()).isTrue();
        assertThat(queue.status().shortage().orElseThrow().is(Reason.PeriodSpent))
                .isTrue();
    }
}
