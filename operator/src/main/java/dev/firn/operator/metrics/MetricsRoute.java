package dev.firn.operator.metrics;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/**
 * Serves the Prometheus registry at {@code /metrics}, with exactly the documented names. Quarkus's own route adds a
 * {@code _max} gauge to the histogram, and answers {@code curl} in OpenMetrics, which names counters differently.
 */
@Singleton
final class MetricsRoute {
    private final PrometheusMeterRegistry registry;

    MetricsRoute(PrometheusMeterRegistry registry) {
        this.registry = registry;
    }

    void register(@Observes Router router) {
        router.get("/metrics")
                .blockingHandler(context -> context.response()
                        .putHeader("Content-Type", TextFormat.CONTENT_TYPE_004)
                        .end(scrape()));
    }

    private String scrape() {
        StringWriter text = new StringWriter();
        try {
            TextFormat.write004(
                    text, registry.getPrometheusRegistry().filteredMetricFamilySamples(name -> !name.endsWith("_max")));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }
}
