package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.model.Clock;
import dev.firn.model.metrics.Histogram;
import dev.firn.sidecar.dispense.GrantClient;
import dev.firn.sidecar.dispense.RequestQueue;
import dev.firn.sidecar.log.Log;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queue, on a clock that the test moves and with an operator that answers when the test lets it. */
class RequestQueueTest {

    private final AtomicLong monotonicMs = new AtomicLong();
    private final CompletableFuture<Void> operatorMayAnswer = new CompletableFuture<>();
    private final TestOperator operator = new TestOperator();
    private final EventLoop loop = new EventLoop(Log.toStandardError());
    private CheckpointFolder checkpoints;
    private RequestQueue queue;

    @BeforeEach
    void createDispenser(@TempDir Path folder) {
        operator.declare(TICKETS, TestOperator.pool(1_000_000, 10, 10));
        Clock clock = new Clock() {
            @Override
            public long wallMs() {
                return System.currentTimeMillis();
            }

            @Override
            public long monotonicNs() {
                return monotonicMs.get() * 1_000_000;
            }
        };
        checkpoints = CheckpointFolder.lock(folder);
        IssuerEnvironment node = new IssuerEnvironment(
                "boot", clock, new Random(1), new Random(2), () -> ClockHealth.unknown("not asked"));
        GrantClient calls = new GrantClient(
                loop.vertx(), request -> operatorMayAnswer.thenCompose(now -> operator.send(request)), 60_000);
        queue = new RequestQueue(
                checkpoints.allocator(TICKETS, node),
                calls,
                loop.vertx(),
                clock,
                new Histogram(1),
                Log.toStandardError());
    }

    @AfterEach
    void stop() {
        loop.close();
        checkpoints.close();
        operator.close();
    }

    @Test
    void servesInOrderOfArrivalAndSpendsNothingOnCallersThatLeft() {
        Waiter large = order(25);
        Waiter left = order(1_000);
        Waiter small = order(1);
        left.gone = true;

        operatorMayAnswer.complete(null);

        assertThat(large.await()).isEqualTo(List.of(new DrawResult.Run(1, 25, 1)));
        assertThat(small.await()).isEqualTo(List.of(new DrawResult.Run(26, 1, 1)));
        assertThat(left.outcome).isNotDone();
    }

    @Test
    void refusesEachCallerAtItsOwnDeadline() {
        Waiter early = order(1);
        monotonicMs.set(1);
        Waiter late = order(1);

        monotonicMs.set(5_000);

        assertThat(early.await()).isEqualTo("AwaitingGrant");
        operatorMayAnswer.complete(null);
        assertThat(late.await()).isEqualTo(List.of(new DrawResult.Run(1, 1, 1)));
    }

    @Test
    void refusesAtOnceWhenTheQueueIsFullAndServesThoseInIt() {
        List<Waiter> queued = Stream.generate(() -> order(1)).limit(2_048).toList();

        assertThat(order(1).outcome).isCompletedWithValue("Overloaded");

        operatorMayAnswer.complete(null);
        for (int i = 0; i < queued.size(); i++) {
            assertThat(queued.get(i).await()).isEqualTo(List.of(new DrawResult.Run(i + 1, 1, 1)));
        }
    }

    @Test
    void forgetsCallersThatLeftWhileTheFirstStillWaits() {
        order(1);
        Waiter left = order(1);

        left.gone = true;

        await().until(() -> loop.await(() -> Future.succeededFuture(queue.waitingCallers())) == 1);
    }

    private Waiter order(int count) {
        Waiter waiter = new Waiter();
        return loop.await(() -> {
            queue.order(count, waiter);
            return Future.succeededFuture(waiter);
        });
    }
}
