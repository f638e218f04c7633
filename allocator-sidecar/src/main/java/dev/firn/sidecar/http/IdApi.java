package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.UuidGenerator;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.RequestQueue;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Routes the HTTP requests of applications, and answers those of Firn's own API. */
public final class IdApi implements Handler<HttpServerRequest> {
    private static final String IDS = "/v1/ids/";
    private static final String DECODE = "/decode/";
    private static final String ENCODE = "/encode/";
    private static final String RAW_IDS_HEADER = "Firn-Raw-Ids";
    private static final String PATHS =
            "/v1/ids/{name}, /v1/ids/{name}/runs, /v1/ids/{name}/pairs, /v1/ids/{name}/form, /v1/ids/{name}/decode/{id}, /v1/ids/{name}/encode/{raw}, /v1/uuid, /v1/ulid or /v1/status";

    private final AllocatorRegistry registry;
    private final Supplier<ClockHealth> clockHealth;
    private final BatchWriter writer;
    private final UuidGenerator uuids;
    private final LeafApi leaf;
    private final TinyidApi tinyid;

    public IdApi(
            AllocatorRegistry registry, UuidGenerator uuids, Supplier<ClockHealth> clockHealth, BatchWriter writer) {
        this.registry = registry;
        this.clockHealth = clockHealth;
        this.writer = writer;
        this.uuids = uuids;
        this.leaf = new LeafApi(registry, writer);
        this.tinyid = new TinyidApi(registry, writer);
    }

    @Override
    public void handle(HttpServerRequest request) {
        String path = requireNonNullElse(request.path(), "");
        if (path.startsWith(IDS)) {
            int slash = path.indexOf('/', IDS.length());
            int nameEnd = slash < 0 ? path.length() : slash;
            named(request, Requests.decode(path.substring(IDS.length(), nameEnd)), path.substring(nameEnd));
        } else if (path.equals("/v1/uuid")) {
            generate(request, uuids::nextUuid);
        } else if (path.equals("/v1/ulid")) {
            generate(request, uuids::nextUlid);
        } else if (path.equals("/v1/status")) {
            Replies.json(request.response(), StatusDocument.forOwnPod(registry, clockHealth.get()));
        } else if (!leaf.answer(request, path) && !tinyid.answer(request, path)) {
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void named(HttpServerRequest request, String name, String rest) {
        RequestQueue known = registry.known(name);
        if (known != null) {
            route(request, known, rest);
        } else {
            caller(request, batch -> {}).withQueue(registry, name, queue -> route(request, queue, rest));
        }
    }

    private void route(HttpServerRequest request, RequestQueue queue, String rest) {
        if (rest.isEmpty()) {
            OptionalInt count = Requests.count(request);
            submit(request, queue, count.orElse(1), Requests.format(request, count));
        } else if (rest.equals("/runs")) {
            submitForRuns(request, queue);
        } else if (rest.equals("/pairs")) {
            queue.submitUpTo(
                    Requests.count(request).orElse(1),
                    caller(request, batch -> writer.write(request, BatchText.pairsOf(batch))));
        } else if (rest.equals("/form")) {
            Requests.requireNoQuery(request);
            onceGranted(request, queue, () -> Replies.json(request.response(), ConversionApi.form(queue)));
        } else if (rest.startsWith(DECODE)) {
            String text = Requests.decode(rest.substring(DECODE.length()));
            onceGranted(request, queue, () -> Replies.json(request.response(), ConversionApi.decode(queue, text)));
        } else if (rest.startsWith(ENCODE)) {
            String text = rest.substring(ENCODE.length());
            onceGranted(request, queue, () -> Replies.text(request.response(), ConversionApi.encode(queue, text)));
        } else {
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void submit(HttpServerRequest request, RequestQueue queue, int count, BatchFormat format) {
        DrawResult.Run one = format == BatchFormat.BARE ? queue.drawAtOnce(1) : null;
        if (one != null) {
            Replies.text(request.response(), queue.codec().encode(one.first()));
        } else {
            queue.submit(count, caller(request, batch -> writer.write(request, BatchText.of(batch, format))));
        }
    }

    /**
     * Asks for raw runs. It checks consent before drawing, so that a refusal costs no IDs, and again in case the first
     * grant came meanwhile.
     */
    private void submitForRuns(HttpServerRequest request, RequestQueue queue) {
        int count = Requests.count(request).orElse(1);
        if (queue.status().holdings().isPresent()) {
            requireConsentToRawIds(request, queue);
        }
        queue.submitUpTo(count, caller(request, batch -> {
            requireConsentToRawIds(request, queue);
            writer.write(request, BatchText.of(batch, BatchFormat.JSON_RUNS));
        }));
    }

    /**
     * Refuses raw IDs of a scrambled resource unless they were asked for by name, since one may equal a scrambled ID
     * that another path has served.
     */
    private static void requireConsentToRawIds(HttpServerRequest request, RequestQueue queue) {
        if (queue.codec().form().scramble().isPresent() && !"true".equals(request.getHeader(RAW_IDS_HEADER))) {
            throw Requests.bad(
                    "%s has spec.encoding.scramble, and runs hold raw IDs, which collide with scrambled ones in one column. Draw from /v1/ids/{name}, or by nextString in Java, or ask for raw IDs by name: rawIds in Java, or the header %s: true."
                            .formatted(queue.status().resource(), RAW_IDS_HEADER));
        }
    }

    private void onceGranted(HttpServerRequest request, RequestQueue queue, Runnable reply) {
        queue.awaitFirstGrant(caller(request, none -> reply.run()));
    }

    private void generate(HttpServerRequest request, Supplier<String> next) {
        OptionalInt count = Requests.count(request);
        writer.write(
                request,
                new BatchText(Requests.format(request, count), count.orElse(1), piece -> piece.append(next.get())));
    }

    private static HttpCaller caller(HttpServerRequest request, Consumer<Batch> onBatch) {
        return new HttpCaller(request, onBatch, refusal -> Replies.problem(request.response(), refusal));
    }
}
