package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.sidecar.dispense.Dispensary;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Probes and metrics. Other pods can reach this port, so it never shows an ID. */
public final class StatusApi implements Handler<HttpServerRequest> {
    private final Dispensary dispensary;
    private final Metrics metrics;

    public StatusApi(Dispensary dispensary, Metrics metrics) {
        this.dispensary = dispensary;
        this.metrics = metrics;
    }

    @Override
    public void handle(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        switch (requireNonNullElse(request.path(), "")) {
            case "/livez" -> Replies.text(response, "ok\n");
            case "/startupz" ->
                dispensary
                        .startupShortage()
                        .ifPresentOrElse(
                                refusal -> Replies.problem(response, 503, refusal),
                                () -> Replies.text(response, "ok\n"));
            case "/metrics" -> Replies.begin(response, Exposition.CONTENT_TYPE).end(metrics.scrape());
            default -> Replies.noSuchPath(response, "/startupz, /livez or /metrics");
        }
    }
}
