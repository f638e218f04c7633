package dev.firn.sidecar.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.queue.Batch;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Shards;
import dev.firn.sidecar.access.Access;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a request. Whatever is malformed is a {@link RefusedException}. */
final class Requests {
    private static final String COUNT = "count=";
    private static final String SHARD = "shard=";
    private static final int MAX_FORM_FIELDS = 1_024;

    /** What the query of a request for IDs asks for. */
    record Draw(OptionalInt count, OptionalLong shard) {
        static final Draw ONE = new Draw(OptionalInt.empty(), OptionalLong.empty());
    }

    private Requests() {}

    /** Reads the query of a request for IDs that come from no resource, and so have no shard. */
    static OptionalInt count(HttpServerRequest request) {
        return query(request, false).count();
    }

    /** Reads the query of a request for a resource's IDs. */
    static Draw draw(HttpServerRequest request) {
        return query(request, true);
    }

    /** Any other parameter is refused, since a misspelt {@code count} would pass for a batch of one. So is a repeated one. */
    private static Draw query(HttpServerRequest request, boolean takesShard) {
        String query = request.query();
        if (query == null || query.isEmpty()) {
            return Draw.ONE;
        }
        OptionalInt count = OptionalInt.empty();
        OptionalLong shard = OptionalLong.empty();
        for (String parameter : query.split("&", -1)) {
            boolean isValid = false;
            if (count.isEmpty() && parameter.startsWith(COUNT)) {
                count = Batch.parseCount(parameter.substring(COUNT.length()));
                isValid = count.isPresent();
            } else if (takesShard && shard.isEmpty() && parameter.startsWith(SHARD)) {
                shard = Shards.parse(parameter.substring(SHARD.length()));
                isValid = shard.isPresent();
            }
            if (!isValid) {
                throw bad("The query is \"%s\". Give only count, a whole number from 1 to %d%s."
                        .formatted(
                                withoutLongValues(query),
                                Batch.MAX_IDS,
                                takesShard ? ", and for a resource with shardBits its shard, " + Shards.REMEDY : ""));
            }
        }
        return new Draw(count, shard);
    }

    static void requireNoQuery(HttpServerRequest request) {
        if (!requireNonNullElse(request.query(), "").isEmpty()) {
            throw bad("The query is \"%s\". Give none.".formatted(withoutLongValues(request.query())));
        }
    }

    static BatchFormat format(HttpServerRequest request, OptionalInt count) {
        String accept = request.getHeader(HttpHeaders.ACCEPT);
        if (accept != null && accept.toLowerCase(Locale.ROOT).contains("application/json")) {
            return BatchFormat.JSON_IDS;
        }
        return count.isPresent() ? BatchFormat.LINES : BatchFormat.BARE;
    }

    /** Reads a parameter from the query or, once {@link #addForm} has run, from the body. */
    static @Nullable String parameter(HttpServerRequest request, String name) {
        String value = parameters(request).get(name);
        return value == null ? null : asUtf8(value);
    }

    static boolean hasForm(HttpServerRequest request) {
        return requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_TYPE), "")
                        .startsWith("application/x-www-form-urlencoded")
                && requireNonNullElse(request.path(), "").startsWith("/tinyid/");
    }

    /** Adds a form's fields to the request's parameters. The body has one character for each byte. */
    static void addForm(HttpServerRequest request, String body) {
        MultiMap parameters = parameters(request);
        unescaping(() -> new QueryStringDecoder(body, ISO_8859_1, false, MAX_FORM_FIELDS, true).parameters())
                .forEach(parameters::add);
    }

    /** Decodes one segment of a path, in which a plus sign is itself. */
    static String decode(String segment) {
        return asUtf8(
                segment.indexOf('%') < 0
                        ? segment
                        : unescaping(
                                () -> QueryStringDecoder.decodeComponent(segment.replace("+", "%2B"), ISO_8859_1)));
    }

    static RefusedException bad(String detail) {
        return new RefusedException(Reason.BadRequest.because(detail));
    }

    /** Leaves out any long value, since a caller may have put its key in the query. */
    private static String withoutLongValues(String query) {
        return query.replaceAll("[^=&]{" + Access.MIN_SECRET_CHARS + ",}", "...");
    }

    /** Parses the query. As in Tinyid's server, a semicolon separates nothing. */
    private static MultiMap parameters(HttpServerRequest request) {
        return unescaping(() -> request.setParamsCharset(ISO_8859_1.name()).params(true));
    }

    /**
     * Reads bytes as UTF-8. That comes after unescaping, since some clients send a name's bytes without escaping them.
     */
    private static String asUtf8(String bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            if (bytes.charAt(i) > Byte.MAX_VALUE) {
                return new String(bytes.getBytes(ISO_8859_1), UTF_8);
            }
        }
        return bytes;
    }

    private static <T> T unescaping(Supplier<T> read) {
        try {
            return read.get();
        } catch (IllegalArgumentException malformed) {
            throw bad("The request has a % that is not followed by two hexadecimal digits. Write it as %25.");
        }
    }
}
