package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.core.issue.ClockHealth;
import dev.firn.core.issue.Draw;
import dev.firn.core.issue.SupplyStatus;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.settings.Layout;
import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.dispense.Dispensary;
import dev.firn.sidecar.dispense.Dispenser;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The API that applications call. */
public final class IdApi implements Handler<HttpServerRequest> {
    private static final String IDS = "/v1/ids/";
    private static final String DECODE = "/decode/";
    private static final String PATHS = "/v1/ids/{name}, /v1/ids/{name}/runs, /v1/ids/{name}/decode/{id} or /v1/status";
    private static final String COUNT = "count=";
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,19}");

    private final Dispensary dispensary;
    private final Supplier<ClockHealth> clockHealth;
    private final BatchWriter writer;

    public IdApi(Dispensary dispensary, Supplier<ClockHealth> clockHealth, BatchWriter writer) {
        this.dispensary = dispensary;
        this.clockHealth = clockHealth;
        this.writer = writer;
    }

    @Override
    public void handle(HttpServerRequest request) {
        String path = requireNonNullElse(request.path(), "");
        if (path.startsWith(IDS)) {
            int slash = path.indexOf('/', IDS.length());
            int nameEnd = slash < 0 ? path.length() : slash;
            route(request, dispensary.named(path.substring(IDS.length(), nameEnd)), path.substring(nameEnd));
        } else if (path.equals("/v1/status")) {
            Replies.json(request.response(), StatusDocument.of(dispensary, clockHealth.get()));
        } else {
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void route(HttpServerRequest request, Dispenser dispenser, String rest) {
        if (rest.isEmpty()) {
            OptionalInt count = count(request);
            BatchFormat text = count.isPresent() ? BatchFormat.LINES : BatchFormat.BARE;
            order(request, dispenser, count.orElse(1), acceptsJson(request) ? BatchFormat.JSON_IDS : text);
        } else if (rest.equals("/runs")) {
            order(request, dispenser, count(request).orElse(1), BatchFormat.JSON_RUNS);
        } else if (rest.startsWith(DECODE)) {
            Replies.json(request.response(), decode(dispenser, rest.substring(DECODE.length())));
        } else {
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void order(HttpServerRequest request, Dispenser dispenser, int count, BatchFormat format) {
        Draw.Run one = format == BatchFormat.BARE ? dispenser.drawAtOnce(1) : null;
        if (one != null) {
            Replies.text(request.response(), Long.toString(one.first()));
        } else {
            dispenser.order(count, new HttpCaller(request, format, writer));
        }
    }

    /** Any other parameter is refused, since a misspelt {@code count} would otherwise pass for a batch of one. */
    private static OptionalInt count(HttpServerRequest request) {
        String query = request.query();
        if (query == null || query.isEmpty()) {
            return OptionalInt.empty();
        }
        OptionalInt count =
                query.startsWith(COUNT) ? Batch.parseCount(query.substring(COUNT.length())) : OptionalInt.empty();
        if (count.isEmpty()) {
            throw badRequest("The query is \"%s\". Give only count, a whole number from 1 to %d."
                    .formatted(query, Batch.MAX_IDS));
        }
        return count;
    }

    private static boolean acceptsJson(HttpServerRequest request) {
        String accept = request.getHeader(HttpHeaders.ACCEPT);
        return accept != null && accept.toLowerCase(Locale.ROOT).contains("application/json");
    }

    private static JsonObject decode(Dispenser dispenser, String text) {
        // Nineteen digits fit 64 bits, and what is over 63 comes out negative.
        long id = DIGITS.matcher(text).matches() ? Long.parseUnsignedLong(text) : 0;
        if (id < 1) {
            throw badRequest("The id is \"%s\". Give a whole number from 1 to %d.".formatted(text, Long.MAX_VALUE));
        }
        SupplyStatus status = dispenser.status();
        SupplyStatus.Stock stock = status.stock()
                .orElseThrow(() -> new RefusedException(dispenser.shortage().orElseThrow()));
        JsonObject decoded = new JsonObject().put("id", Long.toString(id));
        if (stock instanceof SupplyStatus.Snowflakes snowflakes) {
            Layout.Parts parts = snowflakes
                    .layout()
                    .decode(id)
                    .orElseThrow(() ->
                            badRequest("The id %d does not fit the layout of %s. Check which resource it came from."
                                    .formatted(id, status.resource())));
            decoded.put("time", parts.time().toString())
                    .put("worker", parts.workerId())
                    .put("sequence", parts.sequence());
        }
        return decoded;
    }

    private static RefusedException badRequest(String detail) {
        return new RefusedException(Reason.BadRequest.because(detail));
    }
}
