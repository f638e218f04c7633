package dev.firn.sidecar.clock;

import static dev.firn.issuer.clock.RelayProtocol.PATH;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.clock.TrackingReport;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.http.Replies;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Shows chronyd's report to the node's pods, which cannot reach its loopback. Nothing a caller sends gets to chronyd. */
public final class ChronyRelay implements Handler<HttpServerRequest> {

    /** However many pods ask, chronyd is asked no more often than this. */
    private static final long REUSE_MS = 1_000;

    private final Vertx vertx;
    private final ChronyClient chronyd;
    private final Clock clock;
    private @Nullable Future<TrackingReport> latest;
    private long askedAtMonotonicMs;

    public ChronyRelay(Vertx vertx, ChronyClient chronyd, Clock clock) {
        this.vertx = vertx;
        this.chronyd = chronyd;
        this.clock = clock;
    }

    @Override
    public void handle(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        switch (requireNonNullElse(request.path(), "")) {
            case "/livez" -> Replies.text(response, "ok\n");
            case PATH ->
                report().onComplete(
                                tracking -> Replies.json(response, new JsonObject(tracking.fields())),
                                failure -> Replies.problem(
                                        response,
                                        new Refusal(
                                                "ChronyUnavailable", String.valueOf(failure.getMessage()), REUSE_MS)));
            default -> Replies.noSuchPath(response, PATH + " or /livez");
        }
    }

    private Future<TrackingReport> report() {
        if (latest == null || (latest.isComplete() && clock.monotonicMs() - askedAtMonotonicMs >= REUSE_MS)) {
            askedAtMonotonicMs = clock.monotonicMs();
            latest = vertx.executeBlocking(chronyd::tracking);
        }
        return latest;
    }
}
