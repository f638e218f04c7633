package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.RedisCaller;
import io.vertx.core.json.JsonObject;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A pool of 10 IDs a second, whose saved hour has been drawn. */
class RateLimitTest extends EmbeddedSidecarFixture {
    private static final int SAVED_IDS = 36_000;

    @BeforeEach
    void useTheSavedIds() {
        operator.declare(TICKETS, Specs.pool(1, Long.MAX_VALUE, 10));
        startWithIds("tickets");
        assertThat(get("/v1/ids/tickets?count=" + SAVED_IDS).ids()).endsWith(SAVED_IDS);
    }

    @Test
    void aBatchThatTakesOverFiveSecondsCompletesAndSkipsNothing() {
        assertThat(get("/v1/ids/tickets?count=200").ids()).isEqualTo(following(200));
    }

    @Test
    void singleIdsPassARedisBatchThatThenCompletes() {
        RedisCaller bulk = connectRedis();
        CompletableFuture<long[]> batch = CompletableFuture.supplyAsync(() -> bulk.ids("tickets", 200));
        await().until(() -> metrics().lines().anyMatch(line -> line.matches("firn_waiting_callers.* 1(\\.0)?")));

        long[] singles = {get("/v1/ids/tickets").id(), connectRedis().incr("tickets")};

        assertThat(LongStream.concat(LongStream.of(singles), LongStream.of(batch.join()))
                        .toArray())
                .isEqualTo(following(202));
    }

    @Test
    void runsComeShortInsteadOfLate() {
        JsonObject run = get("/v1/ids/tickets/runs?count=100000")
                .json()
                .getJsonArray("runs")
                .getJsonObject(0);

        assertThat(run.getString("first")).isEqualTo(Integer.toString(SAVED_IDS + 1));
        assertThat(get("/v1/ids/tickets").id()).isEqualTo(SAVED_IDS + 1 + run.getInteger("count"));
    }

    private static long[] following(int count) {
        return LongStream.rangeClosed(SAVED_IDS + 1, SAVED_IDS + count).toArray();
    }
}
