package dev.firn.sidecar.http;

import static java.util.Objects.requireNonNullElse;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.UuidGenerator;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.settings.Ordering;
import dev.firn.sidecar.access.Access;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Routes the HTTP requests of applications, and answers those of Firn's own API. */
public final class IdApi {
    private static final String IDS = "/v1/ids/";
    private static final String DECODE = "/decode/";
    private static final String ENCODE = "/encode/";
    private static final String RAW_IDS_HEADER = "Firn-Raw-Ids";
    private static final String ORDERING_HEADER = "Firn-Ordering";
    private static final String VALID_FOR_HEADER = "Firn-Valid-For-Ms";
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
        this.tinyid = new TinyidApi(writer);
    }

    public void handle(HttpServerRequest request, Access access) {
        String path = requireNonNullElse(request.path(), "");
        if (path.startsWith(IDS)) {
            access.requireAccepted();
            int slash = path.indexOf('/', IDS.length());
            int nameEnd = slash < 0 ? path.length() : slash;
            named(request, access, Requests.decode(path.substring(IDS.length(), nameEnd)), path.substring(nameEnd));
        } else if (path.equals("/v1/uuid")) {
            generate(request, access, uuids::nextUuid);
        } else if (path.equals("/v1/ulid")) {
            generate(request, access, uuids::nextUlid);
        } else if (path.equals("/v1/status")) {
            status(request, access);
        } else if (!leaf.answer(request, access, path) && !tinyid.answer(request, access, path)) {
            access.requireAccepted();
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void named(HttpServerRequest request, Access access, String name, String rest) {
        RequestQueue known = access.known(name);
        if (known != null) {
            route(request, access, known, rest);
        } else {
            caller(request, batch -> {}).withQueue(access, name, queue -> route(request, access, queue, rest));
        }
    }

    private void route(HttpServerRequest request, Access access, RequestQueue queue, String rest) {
        if (rest.isEmpty()) {
            submit(request, access, queue, Requests.draw(request));
        } else if (rest.equals("/runs")) {
            Runnable requireConsent = () -> {
                requireConsentToRawIds(request, queue);
                requireConsentToOrder(request, queue);
            };
            submitForClient(
                    request, access, queue, requireConsent, batch -> BatchText.of(batch, BatchFormat.JSON_RUNS));
        } else if (rest.equals("/pairs")) {
            submitForClient(request, access, queue, () -> requireConsentToOrder(request, queue), BatchText::pairsOf);
        } else if (rest.equals("/form")) {
            Requests.requireNoQuery(request);
            onceGranted(request, access, queue, () -> Replies.json(request.response(), ConversionApi.form(queue)));
        } else if (rest.startsWith(DECODE)) {
            String text = Requests.decode(rest.substring(DECODE.length()));
            onceGranted(
                    request, access, queue, () -> Replies.json(request.response(), ConversionApi.decode(queue, text)));
        } else if (rest.startsWith(ENCODE)) {
            String text = rest.substring(ENCODE.length());
            onceGranted(
                    request, access, queue, () -> Replies.text(request.response(), ConversionApi.encode(queue, text)));
        } else {
            Replies.noSuchPath(request.response(), PATHS);
        }
    }

    private void submit(HttpServerRequest request, Access access, RequestQueue queue, Requests.Draw draw) {
        BatchFormat format = Requests.format(request, draw.count());
        DrawResult.Run one = format == BatchFormat.BARE ? access.drawAtOnce(queue, 1, draw.shard()) : null;
        if (one != null) {
            Replies.text(request.response(), queue.codec().encode(one.first()));
        } else {
            access.submit(
                    queue,
                    draw.count().orElse(1),
                    caller(
                            request,
                            draw.shard(),
                            batch -> writer.write(request, access.heap(), BatchText.of(batch, format))));
        }
    }

    /**
     * Asks for raw IDs for a client library. It checks consent before drawing, so that a refusal costs no IDs, and again in case the first
     * grant came meanwhile.
     */
    private void submitForClient(
            HttpServerRequest request,
            Access access,
            RequestQueue queue,
            Runnable requireConsent,
            Function<Batch, BatchText> text) {
        Requests.Draw draw = Requests.draw(request);
        if (queue.status().holdings().isPresent()) {
            requireConsent.run();
        }
        access.submitUpTo(queue, draw.count().orElse(1), caller(request, draw.shard(), batch -> {
            requireConsent.run();
            queue.validForMs(batch.ids().nextLong())
                    .ifPresent(leftMs -> request.response().putHeader(VALID_FOR_HEADER, Long.toString(leftMs)));
            writer.write(request, access.heap(), text.apply(batch));
        }));
    }

    /** Tells a client that the pool has global order. It refuses one that has not promised to keep no IDs for later calls. */
    private static void requireConsentToOrder(HttpServerRequest request, RequestQueue queue) {
        if (queue.isGloballyOrdered()) {
            request.response().putHeader(ORDERING_HEADER, Ordering.Global.name());
            if (!Ordering.Global.name().equals(request.getHeader(ORDERING_HEADER))) {
                throw Requests.bad(
                        "%s has spec.ordering: Global, which a client that fetches IDs ahead would break. Upgrade the Java client, draw from /v1/ids/{name}, or promise to keep no ID for later calls by the header %s: Global."
                                .formatted(queue.status().resource(), ORDERING_HEADER));
            }
        }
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

    private void onceGranted(HttpServerRequest request, Access access, RequestQueue queue, Runnable reply) {
        access.awaitFirstGrant(queue, caller(request, none -> reply.run()));
    }

    private void generate(HttpServerRequest request, Access access, Supplier<String> next) {
        access.requireAccepted();
        OptionalInt count = Requests.count(request);
        access.countGenerated(count.orElse(1));
        writer.write(
                request,
                access.heap(),
                new BatchText(Requests.format(request, count), count.orElse(1), piece -> piece.append(next.get())));
    }

    private void status(HttpServerRequest request, Access access) {
        access.requireAccepted();
        JsonObject status = StatusDocument.forOwnPod(registry, clockHealth.get());
        status.getJsonObject("names").fieldNames().removeIf(name -> !access.mayDraw(name));
        Replies.json(request.response(), status);
    }

    private static HttpCaller caller(HttpServerRequest request, Consumer<Batch> onBatch) {
        return caller(request, OptionalLong.empty(), onBatch);
    }

    private static HttpCaller caller(HttpServerRequest request, OptionalLong shard, Consumer<Batch> onBatch) {
        return new HttpCaller(request, shard, onBatch, refusal -> Replies.problem(request.response(), refusal));
    }
}
