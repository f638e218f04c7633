package dev.firn.sidecar.http;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.queue.QueueStatistics;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Kind;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds the JSON of a sidecar's status. What is not known is left out. */
final class StatusDocument {
    /** The reasons whose detail never holds a pool's counter, and so may be shown to other pods. */
    private static final List<Reason> HARMLESS = List.of(
            Reason.AwaitingGrant,
            Reason.AwaitingOrderingLease,
            Reason.GatewayRequired,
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

    static JsonObject forOwnPod(AllocatorRegistry registry, ClockHealth health) {
        return of(registry, health, UnaryOperator.identity());
    }

    static JsonObject forAnyone(AllocatorRegistry registry, ClockHealth health) {
        return of(registry, health, StatusDocument::withoutNumbers);
    }

    static Refusal withoutNumbers(Refusal refusal) {
        return HARMLESS.stream().anyMatch(refusal::is)
                ? refusal
                : new Refusal(
                        refusal.reason(), "The sidecar's log has the cause and the remedy.", refusal.retryAfterMs());
    }

    private static JsonObject of(AllocatorRegistry registry, ClockHealth health, UnaryOperator<Refusal> shown) {
        JsonObject names = new JsonObject();
        registry.byName()
                .forEach((name, queue) -> names.put(name, describe(queue.status(), queue.statistics(), shown)));
        JsonObject clock = new JsonObject().put("health", health.state().name());
        health.errorBoundMs().ifPresent(boundMs -> clock.put("errorBoundMs", boundMs));
        return new JsonObject().put("names", names).put("clock", clock.put("detail", health.detail()));
    }

    private static JsonObject describe(
            AllocatorStatus status, QueueStatistics statistics, UnaryOperator<Refusal> shown) {
        JsonObject out = new JsonObject()
                .put("resource", status.resource().toString())
                .put("ready", status.hasIds())
                .put("idsPerSecond", Math.round(statistics.idsPerSecond() * 10) / 10.0);
        statistics.clockOffsetMs().ifPresent(offsetMs -> out.put("clockOffsetMs", offsetMs));
        status.orderingRole().ifPresent(role -> out.put("ordering", role.name()));
        AllocatorStatus.Holdings holdings = status.holdings().orElse(null);
        if (holdings instanceof AllocatorStatus.Snowflakes snowflakes) {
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
        } else if (holdings instanceof AllocatorStatus.Ranges ranges) {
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
