package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Preset;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.TestOperator;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeafApiTest extends EmbeddedSidecarFixture {
    @Test
    void servesSegmentsByTagAndADottedTagIsThatTag() {
        operator.declare(new ResourceKey("shop", "second"), Specs.poolFrom(500));
        startWithIds("order=tickets, order.v2=second");
        Answer first = get("/api/segment/get/order");
        assertThat(first.body()).isEqualTo("1");
        assertThat(first.headers())
                .containsEntry("content-type", "text/plain;charset=UTF-8")
                .containsEntry("cache-control", "no-store");
        assertThat(List.of(
                        get("/api/segment/get/order.v2").id(),
                        get("/api/segment/get/order.v2/?t=1").id()))
                .containsExactly(500L, 501L);
    }

    @Test
    void aFailureIsLeafsErrorAndNeverAZero() {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(1, 1, 1));
        startWithIds("tickets");
        assertFailure(get("/api/segment/get/nope"), -2, "UnknownName");
        assertFailure(get("/api/snowflake/get/key"), -1, "UnknownName");
        get("/api/segment/get/tickets").id();
        assertFailure(get("/api/segment/get/tickets"), -3, "PoolSpent");
        assertFailure(get("/api/segment/get/a%0D%0Aevil:%20x"), -2, "UnknownName");
        assertThat(get("/api/segment/get/").status()).isEqualTo(404);
    }

    @Test
    void allSnowflakeKeysShareThePodsOnlyGenerator() {
        startWithIds("orders, tickets");
        Ids.assertRising(
                get("/api/snowflake/get/a").id(),
                get("/api/snowflake/get/tickets").id(),
                get("/v1/ids/orders").id());
    }

    @Test
    void ofSeveralGeneratorsOnlyTheOneSoNamedServes() {
        operator.declare(new ResourceKey("shop", "old"), Specs.generator(Preset.Leaf.layout()));
        Sidecar ambiguous = startWithIds("orders, old");
        assertThat(get("/api/snowflake/get/orders").headers().get("firn-detail"))
                .contains("alias leaf-snowflake");
        ambiguous.close();

        startWithIds("orders, leaf-snowflake=old");
        Ids.assertRising(
                get("/v1/ids/orders").id() + (1L << 60),
                get("/api/snowflake/get/orders").id(),
                get("/v1/ids/leaf-snowflake").id());
    }

    @Test
    void decodesAsLeafDoes() {
        operator.declare(TestOperator.ORDERS, Specs.generator(Preset.Leaf.layout()));
        startWithIds("orders");
        assertThat(get("/decodeSnowflakeId?snowflakeId=1256557484213448722").body())
                .isEqualTo(
                        "{\"workerId\":\"619\",\"sequenceId\":\"18\",\"timestamp\":\"1588421624602(2020-05-02 12:13:44.602)\"}");
        Answer notANumber = get("/decodeSnowflakeId?snowflakeId=abc");
        assertThat(notANumber.status()).isEqualTo(200);
        assertThat(notANumber.json().fieldNames()).containsExactly("errorMsg");
        assertThat(List.of(
                        get("/decodeSnowflakeId").status(),
                        get("/decodeSnowflakeId?snowflakeId=%").status()))
                .containsOnly(400);
    }

    private static void assertFailure(Answer answer, int code, String reason) {
        assertThat(answer.status()).isEqualTo(500);
        assertThat(answer.headers()).containsEntry("firn-reason", reason).doesNotContainKey("evil");
        assertThat(answer.json().fieldNames())
                .containsExactly("timestamp", "status", "error", "exception", "message", "path");
        assertThat(answer.json().getString("message")).isEqualTo("Result{id=" + code + ", status=EXCEPTION}");
    }
}
