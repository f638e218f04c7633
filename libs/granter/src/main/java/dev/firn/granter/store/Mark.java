package dev.firn.granter.store;

import dev.firn.model.settings.Kind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A short record of a ledger, kept outside it. If the ledger is later lost or goes back, the mark shows that, and says
 * how far its grants can have reached. Replicas and holders keep the latest that they saw, and the resource and a
 * ConfigMap keep the widest that there ever was. Every later release must read its text.
 *
 * @param heartbeatMs the ledger's; for the widest mark, a heartbeat by which the last widening had been written
 * @param frozenSettings by field; only the widest mark has them
 */
public record Mark(
        String ledgerUid,
        Kind kind,
        long heartbeatMs,
        long highWaterMark,
        UpperBound bound,
        Map<String, String> frozenSettings) {
    public Mark {
        frozenSettings = Collections.unmodifiableMap(new LinkedHashMap<>(frozenSettings));
    }

    public static Mark of(String ledgerUid, Ledger ledger, long clockMs) {
        return new Mark(
                ledgerUid,
                ledger.allocation().settings().kind(),
                ledger.heartbeatMs(),
                ledger.reached(),
                UpperBound.of(ledger, clockMs),
                Map.of());
    }

    /** Reads what {@link #format} writes, and returns empty for any other text. */
    public static Optional<Mark> parse(String text) {
        try {
            Map<String, String> fields = TextFields.parse(text);
            return Optional.of(new Mark(
                    TextFields.take(fields, "ledger"),
                    Kind.valueOf(TextFields.take(fields, "of")),
                    TextFields.number(TextFields.take(fields, "heartbeat")),
                    TextFields.number(TextFields.take(fields, "reached")),
                    UpperBound.parse(TextFields.take(fields, "bound")),
                    fields));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    public String format() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("ledger", ledgerUid);
        fields.put("of", kind);
        fields.put("heartbeat", heartbeatMs);
        fields.put("reached", highWaterMark);
        fields.put("bound", bound.format());
        fields.putAll(frozenSettings);
        return TextFields.format(fields);
    }
}
