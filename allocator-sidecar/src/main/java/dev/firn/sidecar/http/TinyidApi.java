package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.access.Access;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tinyid's HTTP API. A gateway takes its token as a key. A sidecar ignores it, since the pod's identity decides access. */
final class TinyidApi {
    private static final Pattern PATH = Pattern.compile("/tinyid/id/next(Id|SegmentId)(Simple)?/?");
    private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]{1,10}");

    /** Tinyid's code for an unknown bizType, since it checks the token against the bizType first. */
    private static final int TOKEN_ERROR = 5;

    private static final int SYSTEM_ERROR = 6;

    /** A range is this share of the pod's buffer, which follows demand, within the bounds of a batch. */
    private static final int SHARE_OF_BUFFER = 8;

    private static final int MIN_RANGE = 1_000;

    private final BatchWriter writer;

    TinyidApi(BatchWriter writer) {

        this.writer = writer;
    }

    /** Answers the request, or returns false if the path is not Tinyid's. */
    boolean answer(HttpServerRequest request, Access access, String path) {
        Matcher parts = PATH.matcher(path);
        if (!parts.matches()) {
            return false;
        }
        boolean simple = parts.group(2) != null;
        String name = requireNonNullElse(Requests.parameter(request, "bizType"), "");
        if (parts.group(1).equals("Id")) {
            ids(request, access, name, simple);
        } else {
            Consumer<Refusal> fail = refusal -> fail(request.response(), refusal, simple);
            new HttpCaller(request, none -> {}, fail).withQueue(access, name, queue -> {
                // The first grant may yet show that the pool is dated or has global order, so that is checked twice.
                requireCountable(queue);
                access.submitForOneRun(
                        queue,
                        (int) Math.max(MIN_RANGE, Math.min(Batch.MAX_IDS, queue.buffered() / SHARE_OF_BUFFER)),
                        new HttpCaller(
                                request,
                                batch -> {
                                    requireCountable(queue);
                                    range(request.response(), batch, simple);
                                },
                                fail));
            });
        }
        return true;
    }

    private static void requireCountable(RequestQueue queue) {
        if (queue.validForMs(0).isPresent()) {
            throw Requests.bad(
                    "This pool has spec.period, and a client that counts through a range would go on with an old date. Use nextId.");
        }
        if (queue.isGloballyOrdered()) {
            throw Requests.bad(
                    "This pool has spec.ordering: Global, which a client that counts through a range would break. Use nextId.");
        }
    }

    private void ids(HttpServerRequest request, Access access, String name, boolean simple) {
        String size =
                requireNonNullElse(Requests.parameter(request, "batchSize"), "").strip();
        if (!size.isEmpty() && !INTEGER.matcher(size).matches()) {
            SpringReplies.error(
                    request,
                    400,
                    "org.springframework.web.method.annotation.MethodArgumentTypeMismatchException",
                    "batchSize must be a whole number");
            return;
        }
        long count = size.isEmpty() ? 1 : Math.min(Long.parseLong(size), Batch.MAX_IDS);
        Consumer<Batch> reply = batch -> {
            if (!simple && !batch.codec().isNumber()) {
                throw Requests.bad("This resource's IDs are text, and nextId holds only numbers. Use nextIdSimple.");
            }
            writer.write(
                    request, access.heap(), BatchText.of(batch, simple ? BatchFormat.COMMAS : BatchFormat.TINYID_JSON));
        };
        HttpCaller caller = new HttpCaller(request, reply, refusal -> fail(request.response(), refusal, simple));
        caller.withQueue(access, name, queue -> {
            if (count > 0) {
                access.submit(queue, (int) count, caller);
            } else {
                reply(request.response(), simple, "", new JsonArray(), 200, "");
            }
        });
    }

    /**
     * Replies with a range. Tinyid's client issues the IDs above {@code currentId} and up to {@code maxId} that leave
     * {@code remainder} when divided by {@code delta}.
     */
    private static void range(HttpServerResponse response, Batch batch, boolean simple) {
        if (!batch.codec().form().equals(PublicForm.PLAIN)) {
            throw Requests.bad(
                    "This resource has an encoding, which a client that counts through a range would not apply. Use nextId.");
        }
        DrawResult.Run run = batch.runs().get(0);
        long current = run.first() - 1;
        JsonObject range = new JsonObject()
                .put("currentId", current)
                .put("loadingId", current + (run.last() - current) / 5)
                .put("maxId", run.last())
                .put("delta", run.stride())
                .put("remainder", run.first() % run.stride());
        reply(
                response,
                simple,
                range.stream().map(field -> field.getValue().toString()).collect(Collectors.joining(",")),
                range,
                200,
                "");
    }

    private static void fail(HttpServerResponse response, Refusal refusal, boolean simple) {
        boolean unknown = Stream.of(
                        Reason.UnknownName, Reason.UnknownResource, Reason.InvalidKey, Reason.NameNotAllowed)
                .anyMatch(refusal::is);
        Replies.statusForKey(response, refusal).ifPresent(response::setStatusCode);
        reply(
                SpringReplies.explain(response, refusal),
                simple,
                "",
                null,
                unknown ? TOKEN_ERROR : SYSTEM_ERROR,
                unknown ? "token is error" : refusal.detail());
    }

    private static void reply(
            HttpServerResponse response, boolean simple, String text, @Nullable Object data, int code, String message) {
        if (simple) {
            Replies.begin(response, SpringReplies.TEXT).end(text);
        } else {
            SpringReplies.json(
                    response,
                    new JsonObject().put("data", data).put("code", code).put("message", message));
        }
    }
}
