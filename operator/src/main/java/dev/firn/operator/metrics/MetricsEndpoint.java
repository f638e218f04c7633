package dev.firn.operator.metrics;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.metrics.Exposition;
import dev.firn.model.settings.PoolSettings;
import dev.firn.operator.kubernetes.Mirror;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Serves metrics on Quarkus's plain HTTP port. Every replica reports every resource. */
@Singleton
final class MetricsEndpoint {
    private final Mirror mirror;
    private final Activity activity;

    MetricsEndpoint(Mirror mirror, Activity activity) {
        this.mirror = mirror;
        this.activity = activity;
    }

    void route(@Observes Router router) {
        router.get("/metrics")
                .blockingHandler(context -> context.response()
                        .putHeader("Content-Type", Exposition.CONTENT_TYPE)
                        .end(scrape(Clock.SYSTEM.wallMs())));
    }

    String scrape(long nowMs) {
        Exposition out = new Exposition();
        activity.describe(out);
        mirror.ledgers().forEach((resource, ledger) -> {
            if (ledger.value().declared()
                    || (ledger.value().isHeld()
                            && !mirror.declarations(resource).isEmpty())) {
                describe(resource, ledger.value(), ledger.value().timeAt(nowMs), out.with("resource", resource));
            }
        });
        return out.text();
    }

    private void describe(ResourceKey resource, Ledger ledger, long nowMs, Exposition out) {
        out.flag("firn_held", "1 while it grants nothing until a person acts.", ledger.isHeld());
        out.counter("firn_recoveries_total", "Recoveries that this replica wrote.", activity.recoveries(resource));
        out.gauge(
                "firn_heartbeat_age_seconds",
                "Time since its ledger's heartbeat.",
                (nowMs - ledger.heartbeatMs()) / 1e3);
        if (ledger.allocation() instanceof WorkerAllocation workers) {
            out.gauge(
                    "firn_workers",
                    "The workerIds that this cluster may lease.",
                    workers.settings().ownWorkers().size());
            out.gauge("firn_workers_leased", "Those that a pod holds.", workers.leased(mirror.leases(resource), nowMs));
            out.gauge(
                    "firn_layout_end_timestamp_seconds",
                    "When the layout is spent.",
                    workers.settings().layout().endMs() / 1_000);
        } else if (ledger.allocation() instanceof RangeAllocation ranges) {
            PoolSettings pool = ranges.settings();
            out.gauge("firn_pool_used_ratio", "The share of its IDs that is reserved.", ranges.usedShare());
            out.gauge(
                    "firn_pool_max_ids_per_second",
                    "The rate that maxRate leaves this cluster, after random gaps.",
                    (double) pool.maxRate() / pool.common().cluster().count() / (1 + pool.randomGaps() / 2.0));
        }
    }
}
