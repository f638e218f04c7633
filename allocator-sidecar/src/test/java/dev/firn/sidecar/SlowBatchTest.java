package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.metrics.Histogram;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.dispense.GrantClient;
import dev.firn.sidecar.dispense.RequestQueue;
import dev.firn.sidecar.log.Log;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Batches that are larger than the stock. The test moves the clock, and lets through each grant of 10 IDs. */
@Timeout(60)
class SlowBatchTest {

    private final long startWallMs = System.currentTimeMillis();
    private final AtomicLong passedMs = new AtomicLong();
    private final BlockingQueue<CompletableFuture<Void>> heldRequests = new LinkedBlockingQueue<>();
    private final TestOperator operator = new TestOperator();
    private final EventLoop loop = new EventLoop(Log.toStandardError());
    private CheckpointFolder checkpoints;
    private RequestQueue queue;

    @BeforeEach
    void openPool(@TempDir Path folder) {
        operator.declare(TICKETS, TestOperator.pool(1_000_000, 10, 10));
        checkpoints = CheckpointFolder.lock(folder);
        open(TICKETS);
    }

    @AfterEach
    void stop() {
        loop.close();
        checkpoints.close();
        operator.close();
    }

    @Test
    void aBatchWaitsForAsLongAsIdsKeepComing() {
        Waiter large = order(50);

        for (int grants = 0; grants < 5; grants++) {
            passedMs.addAndGet(4_000);
            grant();
        }

        assertThat(large.await()).isEqualTo(run(1, 50));
    }

    @Test
    void idsGatheredBeforeStartWasRaisedReachNoCaller() {
        Waiter large = order(20);
        grant();

        operator.declare(
                TICKETS,
                new PoolSettings(
                        OptionalLong.of(501),
                        1_000_000,
                        1_000_000,
                        10,
                        10,
                        600_000,
                        0,
                        Optional.empty(),
                        CommonSettings.DEFAULT));
        operator.sync(TICKETS);
        grant();
        grant();

        assertThat(large.await()).isEqualTo(run(501, 20));
    }

    @Test
    void aBatchIsRefusedAfterAMinuteAndItsRetryGoesOnFromThere() {
        Waiter large = order(160);
        for (int grants = 0; grants < 14; grants++) {
            passedMs.addAndGet(4_000);
            grant();
        }
        assertThat(large.outcome).isNotDone();

        passedMs.set(60_000);

        assertThat(large.await()).isEqualTo("AwaitingGrant");
        Waiter retry = order(160);
        grant();
        grant();
        assertThat(retry.await()).isEqualTo(run(1, 160));
    }

    @Test
    void aStalledBatchIsRefusedAndItsIdsAreServedFirstByEveryPath() {
        Waiter large = order(50);
        grant();

        passedMs.set(5_000);

        assertThat(large.await()).isEqualTo("AwaitingGrant");
        assertThat(onLoop(queue::buffered)).isEqualTo(10);
        grant();
        assertThat(onLoop(() -> queue.drawAtOnce(3))).isEqualTo(new DrawResult.Run(1, 3, 1));
        Waiter oneRun = new Waiter();
        onLoop(() -> {
            queue.orderRun(2, oneRun);
            return oneRun;
        });
        assertThat(oneRun.await()).isEqualTo(run(4, 2));
        assertThat(order(10).await()).isEqualTo(run(6, 10));
    }

    @Test
    void theIdsOfACallerThatHungUpAreServedFirst() {
        Waiter large = order(50);
        grant();

        large.gone = true;

        assertThat(order(4).await()).isEqualTo(run(1, 4));
    }

    @Test
    void laterOrdersShareHalfOfWhatArrivesAndTheOldestKeepsTheRest() {
        Waiter large = order(15);
        Waiter equal = order(15);
        Waiter small = order(2);

        grant();
        assertThat(small.outcome).isNotDone();

        passedMs.set(100);

        assertThat(small.await()).isEqualTo(run(1, 2));
        assertThat(order(1).outcome).isCompletedWithValue(run(3, 1));
        assertThat(onLoop(() -> queue.drawAtOnce(100))).isEqualTo(new DrawResult.Run(4, 2, 1));
        assertThat(onLoop(() -> queue.drawAtOnce(1))).isNull();
        grant();
        assertThat(large.await()).isEqualTo(run(6, 15));
        assertThat(equal.outcome).isNotDone();
    }

    @Test
    void anOrderForUpToSoManyTakesWhatThereIsAfterFiveSeconds() {
        Waiter buffer = new Waiter();
        onLoop(() -> {
            queue.orderUpTo(50, buffer);
            return buffer;
        });
        passedMs.set(4_000);
        grant();
        assertThat(buffer.outcome).isNotDone();

        passedMs.set(5_000);

        assertThat(buffer.await()).isEqualTo(run(1, 10));
    }

    @Test
    void snowflakesOfAnUnfinishedBatchAreDropped() throws InterruptedException {
        Layout slow = new Layout(Layout.DEFAULT.epochMs(), 1, 41, 10, 2, Layout.Order.WorkerSequence);
        operator.declare(ORDERS, Specs.generator(slow));
        open(ORDERS);
        Waiter large = order(100_000);
        heldRequests.take().complete(null);
        await().until(() -> onLoop(queue::layout).isPresent());

        passedMs.set(5_000);

        assertThat(large.await()).isEqualTo("Overloaded");
        passedMs.set(30_000);
        assertThat(slow.decode(onLoop(() -> queue.drawAtOnce(1)).first())
                        .orElseThrow()
                        .time()
                        .toEpochMilli())
                .isGreaterThan(startWallMs + 25_000);
    }

    private void open(ResourceKey resource) {
        Clock clock = new Clock() {
            @Override
            public long wallMs() {
                return startWallMs + passedMs.get();
            }

            @Override
            public long monotonicNs() {
                return passedMs.get() * 1_000_000;
            }
        };
        IssuerEnvironment node = new IssuerEnvironment(
                "boot", clock, new Random(1), new Random(2), () -> ClockHealth.unknown("not asked"));
        GrantClient calls = new GrantClient(
                loop.vertx(),
                request -> {
                    CompletableFuture<Void> held = new CompletableFuture<>();
                    heldRequests.add(held);
                    return held.thenCompose(now -> operator.send(request));
                },
                60_000);
        queue = new RequestQueue(
                checkpoints.allocator(resource, node),
                calls,
                loop.vertx(),
                clock,
                new Histogram(1),
                Log.toStandardError());
    }

    /** Returns once the dispenser has taken the grant. */
    private void grant() {
        long before = onLoop(() -> queue.tally().grants());
        await().until(() -> !heldRequests.isEmpty());
        heldRequests.remove().complete(null);
        await().until(() -> onLoop(() -> queue.tally().grants()) > before);
    }

    private Waiter order(int count) {
        Waiter waiter = new Waiter();
        return onLoop(() -> {
            queue.order(count, waiter);
            return waiter;
        });
    }

    private <T> T onLoop(Supplier<T> work) {
        return loop.await(() -> Future.succeededFuture(work.get()));
    }

    private static List<DrawResult.Run> run(long first, int count) {
        return List.of(new DrawResult.Run(first, count, 1));
    }
}
