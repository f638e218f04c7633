package dev.firn.sidecar.http;

import dev.firn.issuer.metrics.HolderMetrics;
import dev.firn.sidecar.net.ConnectionLimit;

/** Writes the sidecar's metrics for a scrape. */
public final class Metrics {
    private final HolderMetrics holder;
    private final ConnectionLimit callers;

    public Metrics(HolderMetrics holder, ConnectionLimit callers) {
        this.holder = holder;
        this.callers = callers;
    }

    String scrape(PrometheusText out) {
        holder.writeTo(out);
        out.gauge("firn_connections", "Open connections from callers.", callers.open());
        out.counter("firn_connections_refused_total", "Connections closed for being over a limit.", callers.refused());
        return out.text();
    }
}
