package dev.firn.sidecar.http;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.settings.Kind;
import dev.firn.sidecar.dispense.Dispensary;
import dev.firn.sidecar.dispense.Tally;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** A sidecar's status. What is not known is left out. */
final class StatusDocument {
    /** Those whose detail never holds a pool's counter. */
    private static final List<Reason> HARMLESS = List.of(
            Reason.AwaitingGrant,
            Reason.OperatorUnavailable,
            Reason.OperatorClockSkewed,
            Reason.Unauthenticated,
            Reason.UnknownResource,
            Reason.NamespaceNotAllowed,
            Reason.NoFreeWorker,
            Reason.TooManyGrants,
            Reason.LedgerReplaced,
            Reason.LayoutSpent,
            Reason.Recovering,
            Reason.RateLimited,
            Reason.Overloaded,
            Reason.CheckpointFailed);

    private StatusDocument() {}

    static JsonObject forOwnPod(Dispensary dispensary, ClockHealth health) {
        return of(dispensary, health, UnaryOperator.identity());
    }

    static JsonObject forAnyone(Dispensary dispensary, ClockHealth health) {
        return of(dispensary, health, StatusDocument::withoutNumbers);
    }

    static Refusal withoutNumbers(Refusal refusal) {
        return HARMLESS.stream().anyMatch(refusal::is)
                ? refusal
                : new Refusal(
                        refusal.reason(), "The sidecar's log has the cause and the remedy.", refusal.retryAfterMs());
    }

    private static JsonObject of(Dispensary dispensary, ClockHealth health, UnaryOperator<Refusal> shown) {
        JsonObject names = new JsonObject();
        dispensary
                .byName()
                .forEach((name, dispenser) -> names.put(name, describe(dispenser.status(), dispenser.tally(), shown)));
        JsonObject clock = new JsonObject().put("health", health.state().name());
        health.errorBoundMs().ifPresent(boundMs -> clock.put("errorBoundMs", boundMs));
        return new JsonObject().put("names", names).put("clock", clock.put("detail", health.detail()));
    }

    private static JsonObject describe(SupplyStatus status, Tally tally, UnaryOperator<Refusal> shown) {
        JsonObject out = new JsonObject()
                .put("resource", status.resource().toString())
                .put("ready", status.isStocked())
                .put("idsPerSecond", Math.round(tally.idsPerSecond() * 10) / 10.0);
        tally.clockOffsetMs().ifPresent(offsetMs -> out.put("clockOffsetMs", offsetMs));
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
                .map(shown)
                .ifPresent(problem -> out.put(
                        "problem",
                        new JsonObject().put("reason", problem.reason()).put("detail", problem.detail())));
        return out;
    }
}
