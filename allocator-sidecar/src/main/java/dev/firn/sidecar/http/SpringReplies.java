package dev.firn.sidecar.http;

import dev.firn.model.Clock;
import dev.firn.model.PercentEscapes;
import dev.firn.model.protocol.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.regex.Pattern;

/** What Leaf's and Tinyid's replies have in common, both being Spring Boot 1.5 servers. */
final class SpringReplies {
    static final CharSequence TEXT = HttpHeaders.createOptimized("text/plain;charset=UTF-8");
    static final CharSequence JSON = HttpHeaders.createOptimized("application/json;charset=UTF-8");

    private static final int MAX_DETAIL_CHARS = 500;
    private static final Pattern NOT_IN_A_HEADER = Pattern.compile("[^ -~]");

    private SpringReplies() {}

    static void json(HttpServerResponse response, JsonObject body) {
        Replies.begin(response, JSON).end(body.toBuffer());
    }

    /** Puts the refusal in headers, since those servers' bodies have no room for a cause. */
    static HttpServerResponse explain(HttpServerResponse response, Refusal refusal) {
        return response.putHeader("firn-reason", headerText(refusal.reason()))
                .putHeader("firn-detail", headerText(refusal.detail()));
    }

    static void error(HttpServerRequest request, int status, String exception, String message) {
        HttpServerResponse response = request.response().setStatusCode(status);
        json(
                response,
                new JsonObject()
                        .put("timestamp", Clock.SYSTEM.wallMs())
                        .put("status", status)
                        .put("error", response.getStatusMessage())
                        .put("exception", exception)
                        .put("message", message)
                        .put("path", request.path()));
    }

    private static String headerText(String text) {
        String escaped = PercentEscapes.encode(text, NOT_IN_A_HEADER);
        return escaped.substring(0, Math.min(escaped.length(), MAX_DETAIL_CHARS))
                .strip();
    }
}
