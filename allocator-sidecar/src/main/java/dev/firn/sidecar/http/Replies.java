package dev.firn.sidecar.http;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.OptionalInt;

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
        problem(response, statusForKey(response, refusal).orElse(status), refusal);
    }

    /** Returns the status for a refusal that is about the caller's key, and sets the header that goes with it. Every API uses these. */
    static OptionalInt statusForKey(HttpServerResponse response, Refusal refusal) {
        if (refusal.is(Reason.InvalidKey)) {
            response.putHeader("www-authenticate", "Bearer");
            return OptionalInt.of(401);
        }
        if (refusal.is(Reason.KeyRateLimited)) {
            putRetryAfter(response, refusal);
            return OptionalInt.of(429);
        }
        return refusal.is(Reason.NameNotAllowed) ? OptionalInt.of(403) : OptionalInt.empty();
    }

    static void problem(HttpServerResponse response, int status, Refusal refusal) {
        response.setStatusCode(status);
        if (status == 503) {
            putRetryAfter(response, refusal);
        }
        JsonObject body = new JsonObject()
                .put("title", response.getStatusMessage())
                .put("status", status)
                .put("reason", refusal.reason())
                .put("detail", refusal.detail());
        begin(response, "application/problem+json").end(body.toBuffer());
    }

    private static void putRetryAfter(HttpServerResponse response, Refusal refusal) {
        response.putHeader("retry-after", Long.toString((refusal.retryAfterMs() - 1) / 1_000 + 1));
    }
}
