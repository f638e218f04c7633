package dev.firn.sidecar.http;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import dev.firn.sidecar.access.Access;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Leaf's HTTP API, so that its callers change only their base URL. */
final class LeafApi {
    /** The name or alias of the generator that serves every snowflake key, as one generator does in Leaf. */
    private static final String SNOWFLAKES = "leaf-snowflake";

    private static final Refusal NO_GENERATOR = Reason.UnknownName.because(
            "Leaf's snowflake paths need one IdGenerator. List exactly one in the pod's annotation or the key's names, or give one the alias "
                    + SNOWFLAKES + ".");

    private static final Pattern GET = Pattern.compile("/api/(segment|snowflake)/get/([^/]+)/?");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final AllocatorRegistry registry;
    private final BatchWriter writer;

    LeafApi(AllocatorRegistry registry, BatchWriter writer) {
        this.registry = registry;
        this.writer = writer;
    }

    /** Answers the request, or returns false if the path is not Leaf's. */
    boolean answer(HttpServerRequest request, Access access, String path) {
        HttpCaller caller = new HttpCaller(
                request,
                batch -> writer.write(request, access.heap(), BatchText.of(batch, BatchFormat.COMMAS)),
                refusal -> fail(request, refusal));
        Matcher get = GET.matcher(path);
        if (get.matches()) {
            Consumer<RequestQueue> submit = queue -> access.submit(queue, 1, caller);
            if (get.group(1).equals("segment")) {
                caller.withQueue(access, Requests.decode(get.group(2)), submit);
            } else {
                findGenerator(access, submit, caller::refuse);
            }
        } else if (path.equals("/decodeSnowflakeId")) {
            access.requireAccepted();
            String id = Requests.parameter(request, "snowflakeId");
            if (id == null) {
                SpringReplies.error(
                        request,
                        400,
                        "org.springframework.web.bind.MissingServletRequestParameterException",
                        "Required String parameter 'snowflakeId' is not present");
            } else {
                findGenerator(
                        access,
                        queue -> SpringReplies.json(request.response(), decode(id.strip(), Optional.of(queue))),
                        none -> SpringReplies.json(request.response(), decode(id.strip(), Optional.empty())));
            }
        } else {
            return false;
        }
        return true;
    }

    /**
     * Finds the caller's only generator, or else the one with Leaf's alias. Under a wildcard only the alias counts, since
     * "the only one" would depend on which names the pod has used so far.
     */
    private void findGenerator(Access access, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal) {
        List<RequestQueue> generators = registry.hasWildcard() || access.known(SNOWFLAKES) != null
                ? List.of()
                : registry.byName().entrySet().stream()
                        .filter(named -> access.mayDraw(named.getKey()))
                        .map(Map.Entry::getValue)
                        .distinct()
                        .filter(it -> it.layout().isPresent())
                        .limit(2)
                        .toList();
        if (generators.size() == 1) {
            onFound.accept(generators.get(0));
        } else {
            access.find(
                    SNOWFLAKES,
                    onFound,
                    refusal -> onRefusal.accept(refusal.is(Reason.UnknownName) ? NO_GENERATOR : refusal));
        }
    }

    private static JsonObject decode(String text, Optional<RequestQueue> generator) {
        Layout layout = generator.flatMap(RequestQueue::layout).orElse(Preset.Leaf.layout());
        IdCodec codec = generator
                .filter(it -> it.layout().isPresent())
                .map(RequestQueue::codec)
                .orElseGet(() -> new IdCodec(PublicForm.PLAIN));
        return layout.decode(codec.decode(text).orElse(0))
                .map(parts -> new JsonObject()
                        .put("workerId", Integer.toString(parts.workerId()))
                        .put("sequenceId", Integer.toString(parts.sequence()))
                        .put("timestamp", parts.time().toEpochMilli() + "(" + TIME.format(parts.time()) + ")"))
                .orElseGet(() -> new JsonObject().put("errorMsg", "snowflakeId is not an ID of this layout"));
    }

    private static void fail(HttpServerRequest request, Refusal refusal) {
        boolean unknown = refusal.is(Reason.UnknownName) || refusal.is(Reason.UnknownResource);
        int code = unknown ? (String.valueOf(request.path()).startsWith("/api/segment/") ? -2 : -1) : -3;
        SpringReplies.explain(request.response(), refusal);
        SpringReplies.error(
                request,
                Replies.statusForKey(request.response(), refusal).orElse(500),
                "com.sankuai.inf.leaf.server.exception.LeafServerException",
                "Result{id=" + code + ", status=EXCEPTION}");
    }
}
