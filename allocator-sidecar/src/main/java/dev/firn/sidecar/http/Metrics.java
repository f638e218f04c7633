package dev.firn.sidecar.http;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.sidecar.dispense.Dispensary;
import dev.firn.sidecar.dispense.Dispenser;
import dev.firn.sidecar.dispense.Tally;
import dev.firn.sidecar.net.ConnectionLimit;
import java.util.function.Supplier;

/** The sidecar's metrics. */
public final class Metrics {
    private static final String RESOURCE = "resource";

    private final Dispensary dispensary;
    private final Supplier<ClockHealth> clockHealth;
    private final ConnectionLimit callers;

    public Metrics(Dispensary dispensary, Supplier<ClockHealth> clockHealth, ConnectionLimit callers) {
        this.dispensary = dispensary;
        this.clockHealth = clockHealth;
        this.callers = callers;
    }

    String scrape() {
        Exposition out = new Exposition();
        dispensary.dispensers().forEach(dispenser -> describe(dispenser, out));
        ClockHealth health = clockHealth.get();
        for (ClockHealth.State state : ClockHealth.State.values()) {
            out.gauge(
                    "firn_clock_health",
                    "1 for the state that the node's clock is in.",
                    state == health.state() ? 1 : 0,
                    "state",
                    state.name());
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
        String resource = status.resource().toString();
        Tally tally = dispenser.tally();
        out.gauge(
                "firn_ready",
                "1 while there is a grant with IDs left in it.",
                status.isStocked() ? 1 : 0,
                RESOURCE,
                resource);
        out.gauge(
                "firn_waiting_callers",
                "Requests that are waiting for IDs.",
                dispenser.waitingCallers(),
                RESOURCE,
                resource);
        out.counter("firn_ids_issued_total", "IDs drawn for callers.", tally.issuedIds(), RESOURCE, resource);
        tally.refusalsByReason()
                .forEach((reason, count) -> out.counter(
                        "firn_refusals_total",
                        "Requests for IDs that were refused.",
                        count,
                        RESOURCE,
                        resource,
                        "reason",
                        reason));
        out.counter("firn_grants_total", "Grants taken from the operator.", tally.grants(), RESOURCE, resource);
        out.counter(
                "firn_grant_failures_total",
                "Requests to the operator that brought no grant.",
                tally.failedGrants(),
                RESOURCE,
                resource);
        SupplyStatus.Stock stock = status.stock().orElse(null);
        if (stock instanceof SupplyStatus.Snowflakes snowflakes) {
            out.gauge(
                    "firn_lease_left_seconds",
                    "Time until the grant's ceiling.",
                    snowflakes.leaseLeftMs() / 1e3,
                    RESOURCE,
                    resource);
            out.gauge(
                    "firn_lead_seconds",
                    "How far the last ID's stamp is ahead of now.",
                    snowflakes.leadMs() / 1e3,
                    RESOURCE,
                    resource);
            out.gauge(
                    "firn_clock_follows_node",
                    "1 while IDs are stamped by the node's clock, 0 by monotonic time.",
                    snowflakes.followsNode() ? 1 : 0,
                    RESOURCE,
                    resource);
            out.counter(
                    "firn_clock_rollbacks_total",
                    "Times that the node's clock stepped back.",
                    snowflakes.rollbacks(),
                    RESOURCE,
                    resource);
        } else if (stock instanceof SupplyStatus.Ranges ranges) {
            out.gauge("firn_buffered_ids", "IDs of a pool that are in hand.", ranges.buffered(), RESOURCE, resource);
        }
    }
}
