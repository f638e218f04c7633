package dev.firn.sidecar.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.ClockHealth;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** Probes, metrics and the status page. Other pods can reach this port, so it never shows an ID or a counter. */
public final class StatusApi implements Handler<HttpServerRequest> {
    private static final String PAGE_POLICY =
            "default-src 'none'; connect-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

    private final AllocatorRegistry registry;
    private final Supplier<ClockHealth> clockHealth;
    private final Metrics metrics;
    private final Runnable onPreStop;

    /** {@code onPreStop} must be harmless, since any pod can call the kubelet's hook. */
    public StatusApi(
            AllocatorRegistry registry, Supplier<ClockHealth> clockHealth, Metrics metrics, Runnable onPreStop) {
        this.registry = registry;
        this.clockHealth = clockHealth;
        this.metrics = metrics;
        this.onPreStop = onPreStop;
    }

    @Override
    public void handle(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        switch (requireNonNullElse(request.path(), "")) {
            case "/livez" -> Replies.text(response, "ok\n");
            case "/startupz" ->
                registry.startupShortage()
                        .ifPresentOrElse(
                                refusal -> Replies.problem(response, 503, StatusDocument.withoutNumbers(refusal)),
                                () -> Replies.text(response, "ok\n"));
            case "/prestop" -> {
                onPreStop.run();
                Replies.text(response, "ok\n");
            }
            case "/metrics" ->
                Replies.begin(response, PrometheusText.CONTENT_TYPE).end(metrics.scrape(new PrometheusText()));
            case "/status" -> Replies.json(response, StatusDocument.forAnyone(registry, clockHealth.get()));
            case "/" ->
                Replies.begin(response, "text/html; charset=utf-8")
                        .putHeader("content-security-policy", PAGE_POLICY)
                        .end(page());
            default -> Replies.noSuchPath(response, "/, /status, /metrics, /startupz, /livez or /prestop");
        }
    }

    private static String page() {
        try (InputStream in = requireNonNull(StatusApi.class.getResourceAsStream("status.html"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException inOwnJar) {
            throw new UncheckedIOException(inOwnJar);
        }
    }
}
