package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Period;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.FakeTime;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import dev.firn.sidecar.testing.TestOperator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Three sidecars, whose clocks span 3 s, draw from two dated pools. The operator is up at the first pool's midnight, and down at the second's. */
class MidnightIT extends ProcessFixture {
    private static final long SKEW_MS = 1_500;
    private static final List<String> POOLS = List.of("first", "second");

    private record Call(String pool, long sentAtMs, long answeredAtMs, List<Long> ids) {}

    @Test
    void holdersCrossMidnightWithNoDuplicateNoErrorAndTheRightDates() throws Exception {
        List<Pod> pods = new ArrayList<>();
        List<MainProcess> sidecars = new ArrayList<>();
        try {
            for (long offsetMs : List.of(-SKEW_MS, 0L, SKEW_MS)) {
                Path own = Files.createTempDirectory(folder, "pod");
                FakeTime time = new FakeTime(own);
                time.setOffset(Duration.ofMillis(offsetMs));
                pods.add(new Pod(own, "tickets, *", https).with(time.environment()));
                sidecars.add(pods.get(pods.size() - 1).launch());
            }
            IntStream.range(0, pods.size())
                    .forEach(i -> sidecars.get(i).awaitProbe(pods.get(i).port() + 1, "/startupz"));

            long firstMidnightMs = (System.currentTimeMillis() / 1_000 + 6) * 1_000;
            long secondMidnightMs = firstMidnightMs + 4_000;
            Map<String, Period> periods = Map.of(
                    "first", Specs.dayEndingAt(firstMidnightMs, 10), "second", Specs.dayEndingAt(secondMidnightMs, 10));
            periods.forEach((name, period) -> operator.declare(
                    new ResourceKey("shop", name),
                    TestOperator.pool(Long.MAX_VALUE, 10_000_000, 10_000_000).withPeriod(period)));
            List<CompletableFuture<List<Call>>> loads = pods.stream()
                    .map(pod -> CompletableFuture.supplyAsync(
                            () -> drawUntil(pod, secondMidnightMs + SKEW_MS + 500), work -> new Thread(work).start()))
                    .toList();
            Thread.sleep(Math.max(0, firstMidnightMs + SKEW_MS + 500 - System.currentTimeMillis()));
            operatorIsUp = false;

            List<List<Call>> byPod = loads.stream().map(CompletableFuture::join).toList();
            periods.forEach((name, period) -> check(
                    period,
                    byPod.stream()
                            .map(calls -> calls.stream()
                                    .filter(call -> call.pool.equals(name))
                                    .toList())
                            .toList()));
        } finally {
            sidecars.forEach(MainProcess::close);
        }
    }

    /** Any refusal fails the test. The last calls begin after the given time, however slow the machine is. */
    private static List<Call> drawUntil(Pod pod, long untilMs) {
        List<Call> calls = new ArrayList<>();
        for (boolean isLast = false; !isLast; ) {
            isLast = System.currentTimeMillis() > untilMs;
            for (String pool : POOLS) {
                long sentAtMs = System.currentTimeMillis();
                long[] ids = pod.get("/v1/ids/" + pool + "?count=20").ids();
                calls.add(new Call(
                        pool,
                        sentAtMs,
                        System.currentTimeMillis(),
                        LongStream.of(ids).boxed().toList()));
            }
        }
        return calls;
    }

    private static void check(Period period, List<List<Call>> byPod) {
        List<long[]> ids = byPod.stream()
                .map(calls -> calls.stream()
                        .flatMapToLong(call -> call.ids.stream().mapToLong(id -> id))
                        .toArray())
                .toList();
        Ids.assertRisingAndUnique(ids);
        assertThat(ids)
                .as("every pod crosses midnight")
                .allMatch(own -> period.keyOf(own[0]) < period.keyOf(own[own.length - 1]));
        assertThat(ids.stream().flatMapToLong(LongStream::of).filter(id -> period.numberOf(id) == 1))
                .as("both days start at 1")
                .hasSize(2);
        byPod.forEach(calls -> assertThat(calls)
                .allMatch(call -> period.keyOf(call.ids.get(0)) >= period.keyAt(call.sentAtMs - SKEW_MS - 1)
                        && period.keyOf(call.ids.get(call.ids.size() - 1))
                                <= period.keyAt(call.answeredAtMs + SKEW_MS + 1)));
    }
}
