package dev.firn.sidecar.http;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.metrics.Exposition;
import dev.firn.core.metrics.Histogram;
import dev.firn.core.protocol.Reason;
import dev.firn.sidecar.dispense.Dispensary;
import dev.firn.sidecar.dispense.Dispenser;
import dev.firn.sidecar.dispense.Tally;
import dev.firn.sidecar.net.ConnectionLimit;
import java.util.function.Supplier;

/** The sidecar's metrics. */
public final class Metrics {
    private final Dispensary dispensary;
    private final Supplier<ClockHealth> clockHealth;
    private final Histogram durations;
    private final Histogram rollbacks;
    private final ConnectionLimit callers;

    public Metrics(
            Dispensary dispensary,
            Supplier<ClockHealth> clockHealth,
            Histogram durations,
            Histogram rollbacks,
            ConnectionLimit callers) {
        this.dispensary = dispensary;
        this.clockHealth = clockHealth;
        this.durations = durations;
        this.rollbacks = rollbacks;
        this.callers = callers;
    }

    String scrape() {
        Exposition out = new Exposition();
        dispensary
                .dispensers()
                .forEach(dispenser -> describe(
                        dispenser, out.with("resource", dispenser.status().resource())));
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
        out.gauge("firn_connections", "Open connections from callers.", callers.open());
        out.counter("firn_connections_refused_total", "Connections closed for being over a limit.", callers.refused());
        return out.text();
    }

    private static void describe(Dispenser dispenser, Exposition out) {
        SupplyStatus status = dispenser.status();
        Tally tally = dispenser.tally();
        out.flag("firn_ready", "1 while there is a grant with IDs left in it.", status.isStocked());
        out.gauge("firn_waiting_callers", "Requests that are waiting for IDs.", dispenser.waitingCallers());
        out.counter("firn_wait_seconds_total", "Time that requests have spent waiting for IDs.", tally.waitedSeconds());
        out.counter("firn_ids_issued_total", "IDs drawn for callers.", tally.issuedIds());
        tally.refusalsByReason()
                .forEach((reason, count) -> out.with("reason", reason)
                        .counter("firn_refusals_total", "Requests for IDs that were refused.", count));
        out.counter("firn_grants_total", "Grants taken from the operator.", tally.grants());
        out.counter(
                "firn_grant_failures_total", "Requests to the operator that brought no grant.", tally.failedGrants());
        out.flag(
                "firn_grant_failing",
                "1 while the last of those failed, other than for maxRate.",
                status.problem().filter(it -> !it.is(Reason.RateLimited)).isPresent());
        tally.clockOffsetMs()
                .ifPresent(offsetMs -> out.gauge(
                        "firn_clock_offset_seconds",
                        "How far the node's clock was ahead of the operator's at the last grant.",
                        offsetMs / 1e3));

        SupplyStatus.Stock stock = status.stock().orElse(null);
        if (stock instanceof SupplyStatus.Snowflakes snowflakes) {
            out.gauge("firn_lease_left_seconds", "Time until the grant's ceiling.", snowflakes.leaseLeftMs() / 1e3);
            out.gauge("firn_lead_seconds", "How far the last ID's stamp is ahead of now.", snowflakes.leadMs() / 1e3);
            out.flag(
                    "firn_clock_follows_node",
                    "1 while IDs are stamped by the node's clock, 0 by monotonic time.",
                    snowflakes.followsNode());
        } else if (stock instanceof SupplyStatus.Ranges ranges) {
            out.gauge("firn_buffered_ids", "IDs of a pool that are in hand.", ranges.buffered());
        }
    }
}
