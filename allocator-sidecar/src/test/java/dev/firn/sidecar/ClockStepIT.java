package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClockSettings.OnRollback;
import dev.firn.model.settings.Layout;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.FakeTime;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Load;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sidecar's process sees its wall clock step, while the operator's stays true. */
class ClockStepIT extends ProcessFixture {
    private static final String BATCH = "/v1/ids/orders?count=100";
    private static final Duration HOUR_BACK = Duration.ofHours(-1);

    private FakeTime time;
    private Pod pod;

    @BeforeEach
    void createPod() throws IOException {
        time = new FakeTime(folder);
        pod = new Pod(folder, "orders, tickets", https).with(time.environment());
    }

    @Test
    void byDefaultNoStepCausesAnErrorARepeatOrAFarStamp() throws IOException {
        Instant began = Instant.now();
        try (MainProcess sidecar = startSidecar()) {
            Load load = new Load(pod.socket(), BATCH);
            load.awaitMoreReplies(1_000);

            for (Duration offset :
                    List.of(Duration.ofMillis(-16), Duration.ofMillis(-1_016), HOUR_BACK, Duration.ofDays(3_653))) {
                time.setOffset(offset);
                load.awaitMoreReplies(500);
                String source = offset.abs().toSeconds() > 5 ? "Monotonic" : "Node";
                assertThat(status().getString("timeSource")).as("at %s", offset).isEqualTo(source);
            }
            await().until(() -> sidecar.log().contains("stamped by monotonic time"));
            time.setOffset(Duration.ZERO);
            load.awaitMoreReplies(500);
            List<long[]> ids = load.stop();

            assertThat(load.errors()).isEmpty();
            Ids.assertRisingAndUnique(ids);
            for (long[] ofCaller : ids) {
                assertThat(List.of(Ids.timeOf(ofCaller[0]), Ids.timeOf(ofCaller[ofCaller.length - 1])))
                        .allSatisfy(stamp -> assertThat(stamp)
                                .isBetween(began, Instant.now().plusMillis(ClockSettings.DEFAULT.maxLeadMs())));
            }
            assertThat(status().getLong("rollbacks")).isPositive();
            assertThat(status().getString("timeSource")).isEqualTo("Node");
            await().until(() -> sidecar.log().contains("stamped by the node's clock again"));
        }
    }

    @Test
    void waitRidesOutASmallStepAndRefusesALargeOne() throws IOException {
        declare(OnRollback.Wait);
        try (MainProcess sidecar = startSidecar()) {
            Load load = new Load(pod.socket(), BATCH);
            load.awaitMoreReplies(200);
            time.setOffset(Duration.ofMillis(-16));
            load.awaitMoreReplies(200);
            Instant lastBeforeStep = Instant.now();
            pod.get(BATCH).ids();
            time.setOffset(Duration.ofMillis(-816));

            pod.get(BATCH).ids();

            // The reply came only when the sidecar's clock was back at a time that it had already shown.
            assertThat(Instant.now().minusMillis(816)).isAfterOrEqualTo(lastBeforeStep.minusMillis(17));
            Ids.assertRisingAndUnique(load.stop());
            assertThat(load.errors()).isEmpty();
            time.setOffset(HOUR_BACK);
            pod.get(BATCH).assertProblem(503, "ClockRolledBack", "stepped back");
            await().until(() -> sidecar.log().contains("refusing callers: ClockRolledBack"));
        }
    }

    @Test
    void rejectRefusesUntilTheClockHasCaughtUp() throws IOException {
        declare(OnRollback.Reject);
        try (MainProcess sidecar = startSidecar()) {
            long before = pod.get("/v1/ids/orders").id();

            time.setOffset(Duration.ofSeconds(-2));

            pod.get("/v1/ids/orders").assertProblem(503, "ClockRolledBack", "clock.onRollback");
            assertThat(pod.get("/v1/ids/tickets").id()).isPositive();
            Answer after = await().until(() -> pod.get("/v1/ids/orders"), answer -> answer.status() == 200);
            assertThat(after.id()).isGreaterThan(before);
            assertThat(sidecar.log()).contains("the node's clock stepped back");
        }
    }

    @Test
    void aCrashAndARestartWithTheClockSetBackRepeatNothing() throws IOException {
        long highestOrder = 0;
        long highestTicket = 0;
        for (Duration offset : List.of(Duration.ZERO, Duration.ofSeconds(-4), HOUR_BACK)) {
            time.setOffset(offset);
            try (MainProcess sidecar = startSidecar()) {
                // Fills the pool's buffer for the restarts, which have no operator.
                pod.get("/v1/ids/tickets?count=" + (operatorIsUp ? 100_000 : 1)).ids();
                Load orders = new Load(pod.socket(), "/v1/ids/orders?count=10000");
                Load tickets = new Load(pod.socket(), "/v1/ids/tickets");
                orders.awaitMoreReplies(50);
                tickets.awaitMoreReplies(50);
                assertThat(orders.errors()).isEmpty();
                assertThat(tickets.errors()).isEmpty();

                sidecar.kill();

                operatorIsUp = false;
                highestOrder = assertAllAbove(highestOrder, orders.stop());
                highestTicket = assertAllAbove(highestTicket, tickets.stop());
                assertThat(operator.heldWorkers(ORDERS))
                        .containsExactly(Layout.DEFAULT
                                .decode(highestOrder)
                                .orElseThrow()
                                .workerId());
            }
        }
    }

    /** Returns the new highest ID. */
    private static long assertAllAbove(long earlier, List<long[]> byCaller) {
        long[] ids = byCaller.stream().flatMapToLong(LongStream::of).sorted().toArray();
        Ids.assertRising(ids);
        assertThat(ids[0]).isGreaterThan(earlier);
        return ids[ids.length - 1];
    }

    /** With all the JDK's modules, since limiting them turns off class data sharing and slows each start. */
    private MainProcess startSidecar() throws IOException {
        return pod.start(MainProcess.command(List.of()));
    }

    private void declare(OnRollback policy) {
        operator.declare(ORDERS, TestOperator.generator(new ClockSettings(policy, 1_000, 1_000, 5_000, false)));
    }

    private JsonObject status() {
        return pod.get("/v1/status").json().getJsonObject("names").getJsonObject("orders");
    }
}
