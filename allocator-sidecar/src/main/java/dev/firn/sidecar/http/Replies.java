package dev.firn.sidecar.http;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;

/** The forms that every reply takes. */
public final class Replies {
    static final CharSequence TEXT = HttpHeaders.createOptimized("text/plain; charset=utf-8");
    static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

    private static final CharSequence NO_STORE = HttpHeaders.createOptimized("no-store");

    private Replies() {}

    /**
     * Sets the headers of every reply. It forbids caching, since a cache that replayed a reply would repeat its IDs.
     */
    static HttpServerResponse begin(HttpServerResponse response, CharSequence contentType) {
        return response.putHeader(HttpHeaders.CONTENT_TYPE, contentType).putHeader(HttpHeaders.CACHE_CONTROL, NO_STORE);
    }

    public static void text(HttpServerResponse response, String text) {
        begin(response, TEXT).end(text);
    }

    public static void json(HttpServerResponse response, JsonObject body) {
        begin(response, JSON).end(body.toBuffer());
    }

    public static void noSuchPath(HttpServerResponse response, String paths) {
        problem(response, 404, Reason.BadRequest.because("There is no such path here. Use " + paths + "."));
    }

    public static void problem(HttpServerResponse response, Refusal refusal) {
        int status = refusal.is(Reason.BadRequest) ? 400 : refusal.is(Reason.UnknownName) ? 404 : 503;
        problem(response, status, refusal);
    }

    static void problem(HttpServerResponse response, int status, Refusal refusal) {
        response.setStatusCode(status);
        if (status == 503) {
            response.putHeader("retry-after", Long.toString((refusal.retryAfterMs() - 1) / 1_000 + 1));
        }
        JsonObject body = new JsonObject()
                .put("title", response.getStatusMessage())
                .put("status", status)
                .put("reason", refusal.reason())
                .put("detail", refusal.detail());
        begin(response, "application/problem+json").end(body.toBuffer());
    }
}
