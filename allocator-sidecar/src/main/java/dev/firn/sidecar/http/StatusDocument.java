package dev.firn.sidecar.http;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.settings.Kind;
import dev.firn.sidecar.dispense.Dispensary;
import io.vertx.core.json.JsonObject;
import java.time.Instant;

/** The body of {@code /v1/status}. What is not known is left out. */
final class StatusDocument {
    private StatusDocument() {}

    static JsonObject of(Dispensary dispensary, ClockHealth health) {
        JsonObject names = new JsonObject();
        dispensary.byName().forEach((name, dispenser) -> names.put(name, describe(dispenser.status())));
        JsonObject clock = new JsonObject().put("health", health.state().name());
        health.errorBoundMs().ifPresent(boundMs -> clock.put("errorBoundMs", boundMs));
        return new JsonObject().put("names", names).put("clock", clock.put("detail", health.detail()));
    }

    private static JsonObject describe(SupplyStatus status) {
        JsonObject out =
                new JsonObject().put("resource", status.resource().toString()).put("ready", status.isStocked());
        SupplyStatus.Stock stock = status.stock().orElse(null);
        if (stock instanceof SupplyStatus.Snowflakes snowflakes) {
            out.put("kind", Kind.IdGenerator.name());
            snowflakes
                    .window()
                    .ifPresent(window -> out.put("worker", window.workerId())
                            .put("floor", Instant.ofEpochMilli(window.floorMs()).toString())
                            .put(
                                    "ceiling",
                                    Instant.ofEpochMilli(window.ceilingMs()).toString()));
            out.put("leaseLeftMs", snowflakes.leaseLeftMs())
                    .put("leadMs", snowflakes.leadMs())
                    .put("timeSource", snowflakes.followsNode() ? "Node" : "Monotonic")
                    .put("rollbacks", snowflakes.rollbacks());
        } else if (stock instanceof SupplyStatus.Ranges ranges) {
            out.put("kind", Kind.SegmentPool.name()).put("buffered", Long.toString(ranges.buffered()));
        }
        status.problem()
                .ifPresent(problem -> out.put(
                        "problem",
                        new JsonObject().put("reason", problem.reason()).put("detail", problem.detail())));
        return out;
    }
}
