package dev.firn.issuer.metrics;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.queue.DurationHistogram;
import dev.firn.issuer.queue.QueueStatistics;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Reason;
import java.util.function.Supplier;

/**
 * The metrics that every holder has. Only the scheduler's tasks may use it.
 *
 * @param durations how long requests for IDs took
 * @param rollbacks the steps back of the node's clock
 */
public record HolderMetrics(
        AllocatorRegistry registry,
        Supplier<ClockHealth> clockHealth,
        DurationHistogram durations,
        DurationHistogram rollbacks) {
    public void writeTo(MetricWriter out) {
        registry.queues()
                .forEach(queue ->
                        describe(queue, out.with("resource", queue.status().resource())));
        out.histogram(
                "firn_request_duration_seconds",
                "Time from a request for IDs until they are drawn or refused.",
                durations);
        out.histogram("firn_clock_rollback_seconds", "Steps back of the node's clock.", rollbacks);
        ClockHealth health = clockHealth.get();
        for (ClockHealth.State state : ClockHealth.State.values()) {
            out.with("state", state)
                    .flag("firn_clock_health", "1 for the state that the node's clock is in.", state == health.state());
        }
        health.errorBoundMs()
                .ifPresent(boundMs -> out.gauge(
                        "firn_clock_error_bound_seconds",
                        "How far the node's clock may be from true time.",
                        boundMs / 1e3));
    }

    private static void describe(RequestQueue queue, MetricWriter out) {
        AllocatorStatus status = queue.status();
        QueueStatistics statistics = queue.statistics();
        out.flag("firn_ready", "1 while there is a grant with IDs left in it.", status.hasIds());
        out.gauge("firn_waiting_callers", "Requests that are waiting for IDs.", queue.waitingCallers());
        out.counter(
                "firn_wait_seconds_total",
                "Time that requests have spent waiting for IDs.",
                statistics.waitedSeconds());
        out.counter("firn_ids_issued_total", "IDs drawn for callers.", statistics.issuedIds());
        statistics
                .refusalsByReason()
                .forEach((reason, count) -> out.with("reason", reason)
                        .counter("firn_refusals_total", "Requests for IDs that were refused.", count));
        out.counter("firn_grants_total", "Grants taken from the operator.", statistics.grants());
        out.counter(
                "firn_grant_failures_total",
                "Requests to the operator that brought no grant.",
                statistics.failedGrants());
        out.flag(
                "firn_grant_failing",
                "1 while the last of those failed, other than for maxRate.",
                status.problem().filter(it -> !it.is(Reason.RateLimited)).isPresent());
        statistics
                .clockOffsetMs()
                .ifPresent(offsetMs -> out.gauge(
                        "firn_clock_offset_seconds",
                        "How far the node's clock was ahead of the operator's at the last grant.",
                        offsetMs / 1e3));

        status.orderingRole()
                .ifPresent(role -> out.flag(
                        "firn_ordering_lease_held",
                        "1 in the gateway replica that issues a pool with ordering: Global.",
                        role == AllocatorStatus.OrderingRole.Issuing));
        AllocatorStatus.Holdings holdings = status.holdings().orElse(null);
        if (holdings instanceof AllocatorStatus.Snowflakes snowflakes) {
            out.gauge("firn_lease_left_seconds", "Time until the grant's ceiling.", snowflakes.leaseLeftMs() / 1e3);
            out.gauge("firn_lead_seconds", "How far the last ID's stamp is ahead of now.", snowflakes.leadMs() / 1e3);
            out.flag(
                    "firn_clock_follows_node",
                    "1 while IDs are stamped by the node's clock, 0 by monotonic time.",
                    snowflakes.followsNode());
        } else if (holdings instanceof AllocatorStatus.Ranges ranges) {
            out.gauge("firn_buffered_ids", "IDs of a pool that are in hand.", ranges.buffered());
        }
    }
}
