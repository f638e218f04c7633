package dev.firn.issuer.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Catches;
import org.junit.jupiter.api.Test;

/** Batches that are larger than what the allocator holds. Each grant brings 10 IDs. */
class SlowBatchTest extends QueueFixture {
    @Test
    void aBatchWaitsForAsLongAsIdsKeepComing() {
        TestCaller large = submit(50);

        grantEveryFourSeconds(5);

        assertThat(large.outcome).isEqualTo(run(1, 50));
    }

    @Test
    @Catches(value = "serves-void-drawn-ids", failure = "first=501")
    void idsDrawnBeforeStartWasRaisedReachNoCaller() {
        TestCaller large = submit(20);
        grant();

        raiseStart(501);
        grant();
        grant();

        assertThat(large.outcome).isEqualTo(run(501, 20));
    }

    @Test
    void aBatchIsRefusedAfterAMinuteAndItsRetryGoesOnFromThere() {
        TestCaller large = submit(160);
        grantEveryFourSeconds(14);
        assertThat(large.outcome).isNull();

        scheduler.pass(4_001);
        assertThat(large.outcome).isEqualTo("AwaitingGrant");

        TestCaller retry = submit(160);
        grant();
        grant();
        assertThat(retry.outcome).isEqualTo(run(1, 160));
    }

    @Test
    void aStalledBatchIsRefusedAndItsIdsAreServedFirstByEveryPath() {
        TestCaller large = submit(50);
        grant();
        scheduler.pass(5_001);
        assertThat(large.outcome).isEqualTo("AwaitingGrant");
        assertThat(queue.buffered()).isEqualTo(10);
        grant();

        assertThat(queue.drawAtOnce(3)).isEqualTo(new DrawResult.Run(1, 3, 1));
        TestCaller oneRun = new TestCaller();
        queue.submitForOneRun(2, oneRun);
        assertThat(oneRun.outcome).isEqualTo(run(4, 2));
        assertThat(submit(10).outcome).isEqualTo(run(6, 10));
    }

    @Test
    void theIdsOfACallerThatHungUpAreServedFirst() {
        TestCaller large = submit(50);
        grant();
        large.gone = true;

        TestCaller next = submit(4);
        scheduler.pass(100);

        assertThat(next.outcome).isEqualTo(run(1, 4));
    }

    @Test
    void laterRequestsShareHalfOfWhatArrivesAndTheOldestKeepsTheRest() {
        TestCaller large = submit(15);
        TestCaller equal = submit(15);
        TestCaller small = submit(2);
        grant();
        assertThat(small.outcome).isNull();

        scheduler.pass(100);
        assertThat(small.outcome).isEqualTo(run(1, 2));
        assertThat(submit(1).outcome).isEqualTo(run(3, 1));
        assertThat(queue.drawAtOnce(100)).isEqualTo(new DrawResult.Run(4, 2, 1));
        assertThat(queue.drawAtOnce(1)).isNull();

        grant();
        assertThat(large.outcome).isEqualTo(run(6, 15));
        assertThat(equal.outcome).isNull();
    }

    @Test
    void aRequestForUpToSoManyTakesWhatThereIsAfterFiveSeconds() {
        TestCaller buffer = new TestCaller();
        queue.submitUpTo(50, buffer);
        grantEveryFourSeconds(1);
        assertThat(buffer.outcome).isNull();

        scheduler.pass(1_001);

        assertThat(buffer.outcome).isEqualTo(run(1, 10));
    }

    @Test
    void snowflakesOfAnUnfinishedBatchAreDropped() {
        Layout slow = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 2, Layout.Order.WorkerSequence);
        TestCaller large = submit(100_000);
        grantWorkerId(slow);
        scheduler.pass(5_001);
        assertThat(large.outcome).isEqualTo("Overloaded");

        scheduler.pass(25_000);

        assertThat(slow.decode(queue.drawAtOnce(1).first()).orElseThrow().time().toEpochMilli())
                .isEqualTo(scheduler.clock.wallMs());
    }

    private void grantEveryFourSeconds(int times) {
        for (int grants = 0; grants < times; grants++) {
            scheduler.pass(4_000);
            grant();
        }
    }
}
