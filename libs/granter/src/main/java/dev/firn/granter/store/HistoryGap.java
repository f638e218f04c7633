package dev.firn.granter.store;

import java.util.Map;
import java.util.TreeMap;

/**
 * The latest span of time for which a ledger cannot say what was granted.
 *
 * @param ledgerUid of the ledger that wrote the history before the gap, which differs if this one is a copy
 * @param fromMs the last heartbeat before the gap
 * @param untilMs the first heartbeat after it, or 0 while the ledger is in doubt
 * @param bound the widest that marks and specs showed of the missing history
 */
public record HistoryGap(Cause cause, String ledgerUid, long fromMs, long untilMs, UpperBound bound) {
    public static final HistoryGap NONE = new HistoryGap(Cause.Outage, "", 0, 1, UpperBound.ZERO);

    /** Why there is a gap, from the least grave cause to the gravest. */
    public enum Cause {
        /** Heartbeats are missing, and so far nothing else is wrong. */
        Outage,
        /** The store went back, or nothing shows that it did not. */
        Rewind,
        /** The ledger was deleted, or is a copy. */
        Replacement
    }

    static HistoryGap parse(String text) {
        Map<String, String> fields = TextFields.parse(text);
        return new HistoryGap(
                Cause.valueOf(TextFields.take(fields, "cause")),
                TextFields.take(fields, "ledger"),
                TextFields.number(TextFields.take(fields, "from")),
                TextFields.number(TextFields.take(fields, "until")),
                UpperBound.parse(TextFields.take(fields, "bound")));
    }

    String format() {
        return TextFields.format(new TreeMap<>(Map.of(
                "cause", cause, "ledger", ledgerUid, "from", fromMs, "until", untilMs, "bound", bound.format())));
    }

    public boolean isOpen() {
        return untilMs == 0;
    }

    /** Whether this heartbeat falls in the gap. A mark with such a heartbeat comes from a history that was lost. */
    public boolean contains(long heartbeatMs) {
        return heartbeatMs > fromMs && (isOpen() || heartbeatMs < untilMs);
    }

    /** Takes the graver of the two causes. */
    public HistoryGap withCause(Cause found) {
        return new HistoryGap(found.compareTo(cause) > 0 ? found : cause, ledgerUid, fromMs, untilMs, bound);
    }

    public HistoryGap covering(UpperBound other) {
        return new HistoryGap(cause, ledgerUid, fromMs, untilMs, bound.max(other));
    }

    public HistoryGap closedAt(long heartbeatMs) {
        return new HistoryGap(cause, ledgerUid, fromMs, heartbeatMs, UpperBound.ZERO);
    }
}
