package dev.firn.sidecar.http;

import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.Layout;
import io.vertx.core.json.JsonObject;
import java.util.Optional;

/** Converts between the raw and the public IDs of a resource, which must have had a grant. */
final class ConversionApi {
    private ConversionApi() {}

    /** What a client needs to convert IDs itself. The scrambling key is left out, so it stays in this process. */
    static JsonObject form(RequestQueue queue) {
        PublicForm form = queue.codec().form();
        JsonObject out = new JsonObject();
        form.text().fields().forEach(out::put);
        out.put("scrambled", form.scramble().isPresent());
        queue.layout()
                .map(Layout::maxId)
                .or(() -> form.scramble().map(ScrambleKey::max))
                .ifPresent(max -> out.put("max", Long.toString(max)));
        queue.layout().ifPresent(layout -> out.put("layout", describe(layout)));
        return out;
    }

    static JsonObject decode(RequestQueue queue, String text) {
        PublicForm form = queue.codec().form();
        long id = queue.codec()
                .decode(text)
                .orElseThrow(() -> Requests.bad(
                        form.equals(PublicForm.PLAIN)
                                ? "The id is \"%s\". Give a whole number from 1 to %d.".formatted(text, Long.MAX_VALUE)
                                : "The id is \"%s\". Give one as %s serves it: %s."
                                        .formatted(
                                                text,
                                                queue.status().resource(),
                                                form.text().describe())));
        JsonObject decoded = new JsonObject().put("id", Long.toString(id));
        parts(queue, id).ifPresent(parts -> {
            decoded.put("time", parts.time().toString())
                    .put("worker", parts.workerId())
                    .put("sequence", parts.sequence());
            parts.shard().ifPresent(shard -> decoded.put("shard", shard));
        });
        return decoded;
    }

    static String encode(RequestQueue queue, String text) {
        long raw = Format.Decimal.read(text).orElse(0);
        if (!queue.codec().covers(raw)
                || raw > queue.layout().map(Layout::maxId).orElse(Long.MAX_VALUE)) {
            throw Requests.bad("The raw ID is \"%s\". Give a whole number that %s can issue."
                    .formatted(text, queue.status().resource()));
        }
        return queue.codec().encode(raw);
    }

    private static JsonObject describe(Layout layout) {
        JsonObject fields = new JsonObject()
                .put("epochMs", layout.epochMs())
                .put("tickMs", layout.tickMs())
                .put("timestampBits", layout.timestampBits())
                .put("workerBits", layout.workerBits())
                .put("sequenceBits", layout.sequenceBits())
                .put("order", layout.order().name());
        return layout.hasShards() ? fields.put("shardBits", layout.shardBits()) : fields;
    }

    private static Optional<Layout.Parts> parts(RequestQueue queue, long id) {
        return queue.layout()
                .map(layout -> layout.decode(id)
                        .orElseThrow(() -> Requests.bad(
                                "The id %d does not fit the layout of %s. Check which resource it came from."
                                        .formatted(id, queue.status().resource()))));
    }
}
