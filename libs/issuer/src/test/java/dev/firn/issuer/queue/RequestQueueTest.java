package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Catches;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestQueueTest extends QueueFixture {
    @Test
    void servesInOrderOfArrivalAndSpendsNothingOnCallersThatLeft() {
        TestCaller large = submit(25);
        TestCaller left = submit(1_000);
        TestCaller small = submit(1);
        left.gone = true;

        grant();
        grant();
        grant();

        assertThat(large.outcome).isEqualTo(run(1, 25));
        assertThat(small.outcome).isEqualTo(run(26, 1));
        assertThat(left.outcome).isNull();
    }

    @Test
    void refusesEachCallerAtItsOwnDeadline() {
        TestCaller early = submit(1);
        scheduler.pass(10);
        TestCaller late = submit(1);

        scheduler.pass(4_991);
        assertThat(early.outcome).isEqualTo("AwaitingGrant");
        grant();
        assertThat(late.outcome).isEqualTo(run(1, 1));
    }

    @Test
    void refusesAtOnceWhenTheQueueIsFullAndServesThoseInIt() {
        List<TestCaller> queued = Stream.generate(() -> submit(1)).limit(2_048).toList();
        assertThat(submit(1).outcome).isEqualTo("Overloaded");

        grant(2_048);

        for (int i = 0; i < queued.size(); i++) {
            assertThat(queued.get(i).outcome).isEqualTo(run(i + 1, 1));
        }
    }

    @Test
    void forgetsCallersThatLeftWhileTheFirstStillWaits() {
        submit(1);
        submit(1).gone = true;

        scheduler.pass(100);

        assertThat(queue.waitingCallers()).isEqualTo(1);
    }

    @Test
    @Catches(value = "never-retries", failure = "a request was waiting")
    void retriesAfterARefusalWithNoCallerAndNoUpkeep() {
        queue.upkeep();
        answer(token -> Reason.StoreUnavailable.because("Retry."));
        assertThat(operator.sent).hasSize(1);

        scheduler.pass(101);
        grant();

        assertThat(queue.drawAtOnce(1)).isEqualTo(new DrawResult.Run(1, 1, 1));
    }

    @Test
    void aStopRefusesWaitingCallersAndReleasesOnlyAfterTheGrantThatIsOnItsWay() {
        TestCaller waiting = submit(1);
        AtomicBoolean stopped = new AtomicBoolean();

        queue.stop(() -> stopped.set(true));
        scheduler.pass(2_000);
        assertThat(waiting.outcome).isEqualTo("ShuttingDown");
        assertThat(operator.latest()).isInstanceOf(Request.Grant.class);

        grantWorkerId(Layout.DEFAULT);
        assertThat(operator.latest()).isInstanceOf(Request.Release.class);
        assertThat(stopped).isFalse();
        answer(token -> new Reply.Released());
        assertThat(stopped).isTrue();
    }

    @Test
    void aStopEndsThoughTheOperatorNeverAnswers() {
        queue.upkeep();
        AtomicBoolean stopped = new AtomicBoolean();

        queue.stop(() -> stopped.set(true));
        scheduler.pass(13_000);

        assertThat(operator.latest()).isInstanceOf(Request.Release.class);
        assertThat(stopped).isTrue();
    }
}
