package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.keys.KeyRegistry;
import dev.firn.sidecar.keys.KeyUsage;
import dev.firn.sidecar.net.ServerTls;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A gateway's probes and metrics. Its status port asks for no key, so unless it is told to show names, it serves no status
 * page and numbers the resources in its metrics.
 */
public final class GatewayStatusApi implements Handler<HttpServerRequest> {
    private final AllocatorRegistry registry;
    private final Metrics metrics;
    private final KeyRegistry keys;
    private final Optional<ServerTls> tls;
    private final Map<String, BooleanSupplier> reloadFailing;
    private final Optional<StatusApi> pageWithNames;
    private boolean draining;

    /** {@code reloadFailing} says, for each kind of file, whether its last edit was refused. */
    public GatewayStatusApi(
            AllocatorRegistry registry,
            Metrics metrics,
            KeyRegistry keys,
            Optional<ServerTls> tls,
            Map<String, BooleanSupplier> reloadFailing,
            Optional<StatusApi> pageWithNames) {
        this.registry = registry;
        this.metrics = metrics;
        this.keys = keys;
        this.tls = tls;
        this.reloadFailing = reloadFailing;
        this.pageWithNames = pageWithNames;
    }

    /** Fails the readiness probe from now on. */
    public void drain() {
        draining = true;
    }

    @Override
    public void handle(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        switch (requireNonNullElse(request.path(), "")) {
            case "/livez" -> Replies.text(response, "ok\n");
            case "/readyz", "/startupz" ->
                whyUnready()
                        .ifPresentOrElse(
                                refusal -> Replies.problem(response, 503, refusal),
                                () -> Replies.text(response, "ok\n"));
            case "/metrics" ->
                Replies.begin(response, PrometheusText.CONTENT_TYPE).end(scrape());
            default ->
                pageWithNames.ifPresentOrElse(
                        page -> page.handle(request),
                        () -> Replies.noSuchPath(response, "/metrics, /readyz or /livez"));
        }
    }

    /** A replica that has once had IDs stays ready, so that an outage of the operator does not empty the Service. */
    private Optional<Refusal> whyUnready() {
        return draining
                ? Optional.of(Reason.ShuttingDown.because("This replica is stopping."))
                : registry.startupShortage()
                        .map(it -> new Refusal(
                                it.reason(), "The gateway's log has the cause and the remedy.", it.retryAfterMs()));
    }

    private String scrape() {
        PrometheusText out = pageWithNames.isPresent() ? new PrometheusText() : PrometheusText.numbering("resource");
        keys.usage().forEach(key -> describe(key, out.with("key", key.key().name())));
        out.counter(
                "firn_invalid_keys_total",
                "Requests that were refused for a missing or wrong key.",
                keys.invalidKeys());
        reloadFailing.forEach((file, failing) -> out.with("file", file)
                .flag(
                        "firn_reload_failing",
                        "1 while the file is invalid, and its last good content is in use.",
                        failing.getAsBoolean()));
        tls.ifPresent(it -> out.gauge(
                "firn_certificate_expiry_timestamp_seconds",
                "When the certificate in use expires.",
                it.leafCertificate().getNotAfter().toInstant().getEpochSecond()));
        return metrics.scrape(out);
    }

    private void describe(KeyUsage key, PrometheusText out) {
        out.counter("firn_key_ids_issued_total", "IDs drawn with the key.", key.issuedIds());
        key.refusalsByReason()
                .forEach((reason, count) -> out.with("reason", reason)
                        .counter("firn_key_refusals_total", "The key's requests that were refused.", count));
        out.gauge("firn_key_connections", "The key's open connections.", keys.connectionsOf(key));
        out.gauge("firn_key_waiting_requests", "The key's requests that are waiting.", key.waitingRequests());
        out.gauge(
                "firn_key_memory_bytes",
                "Heap held by the key's large requests and unread batches.",
                key.heap().reservedBytes());
    }
}
