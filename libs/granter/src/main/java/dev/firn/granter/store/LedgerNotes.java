package dev.firn.granter.store;

import dev.firn.model.PercentEscapes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What a ledger records beside its allocation. It is stored as annotations, which an operator that does not know them
 * leaves in place, so it survives a rollback. Every later release must read that form.
 *
 * @param floor holders drop what they have at or below this ID, or before this time
 * @param floorAtMs when the floor last rose above something that a holder may have had
 * @param reviewedAtMs when a person last ran {@code firn recover} or {@code firn start --above}. That accounts for
 *     all that other copies of the ledger had granted by then, so older marks raise no new doubt
 * @param catchUpAtMs when the control plane's clock, after a step back, reaches the ledger's time again
 * @param unconfirmed whether the pool waits for {@code firn start}
 * @param names each name that it has served, with its turn: of two ledgers, the one with the higher had the name last
 * @param orderingLease absent until a pool with {@code ordering: Global} is first drawn from, and after a recovery or a moved name
 * @param periods how far a dated pool has come
 */
public record LedgerNotes(
        HistoryGap gap,
        long floor,
        long floorAtMs,
        long reviewedAtMs,
        long catchUpAtMs,
        boolean unconfirmed,
        Map<String, Long> names,
        Optional<OrderingLease> orderingLease,
        PeriodCounters periods) {
    public static final LedgerNotes NONE =
            new LedgerNotes(HistoryGap.NONE, 0, 0, 0, 0, false, Map.of(), Optional.empty(), PeriodCounters.NONE);

    private static final String GAP = "firn.dev/gap";
    private static final String FLOOR = "firn.dev/floor";
    private static final String FLOOR_AT = "firn.dev/floor-at";
    private static final String REVIEWED_AT = "firn.dev/reviewed-at";
    private static final String CATCH_UP_AT = "firn.dev/catch-up-at";
    private static final String UNCONFIRMED = "firn.dev/unconfirmed";
    private static final String NAMES = "firn.dev/names";
    private static final String PERIODS = "firn.dev/periods";
    private static final String ORDERING_LEASE = "firn.dev/ordering-lease";

    /**
     * The characters that are escaped in a name. If all that are not ASCII were, the names could outgrow the
     * annotations.
     */
    private static final Pattern SEPARATORS = Pattern.compile("[%;=]");

    public LedgerNotes {
        names = Map.copyOf(names);
    }

    /** Throws {@link IllegalArgumentException} if one of Firn's annotations is mangled. */
    public static LedgerNotes fromAnnotations(Map<String, String> annotations) {
        Map<String, String> all = NONE.fields();
        all.putAll(annotations);
        Map<String, Long> names = new HashMap<>();
        TextFields.parse(TextFields.take(all, NAMES))
                .forEach((name, turn) -> names.put(PercentEscapes.decode(name), TextFields.number(turn)));
        return new LedgerNotes(
                HistoryGap.parse(TextFields.take(all, GAP)),
                TextFields.number(TextFields.take(all, FLOOR)),
                TextFields.number(TextFields.take(all, FLOOR_AT)),
                TextFields.number(TextFields.take(all, REVIEWED_AT)),
                TextFields.number(TextFields.take(all, CATCH_UP_AT)),
                Boolean.parseBoolean(TextFields.take(all, UNCONFIRMED)),
                names,
                Optional.ofNullable(all.get(ORDERING_LEASE)).map(OrderingLease::parse),
                PeriodCounters.parse(TextFields.take(all, PERIODS)));
    }

    /** Returns the annotations whose values differ from those of {@link #NONE}. */
    public Map<String, String> toAnnotations() {
        Map<String, String> annotations = fields();
        annotations.entrySet().removeAll(NONE.fields().entrySet());
        orderingLease.ifPresent(lease -> annotations.put(ORDERING_LEASE, lease.format()));
        return annotations;
    }

    public LedgerNotes withGap(HistoryGap next) {
        return new LedgerNotes(
                next, floor, floorAtMs, reviewedAtMs, catchUpAtMs, unconfirmed, names, orderingLease, periods);
    }

    public LedgerNotes withFloor(long next, long atMs) {
        return new LedgerNotes(gap, next, atMs, reviewedAtMs, catchUpAtMs, unconfirmed, names, orderingLease, periods);
    }

    public LedgerNotes withReviewedAt(long atMs) {
        return new LedgerNotes(gap, floor, floorAtMs, atMs, catchUpAtMs, unconfirmed, names, orderingLease, periods);
    }

    public LedgerNotes withCatchUpAt(long atMs) {
        return new LedgerNotes(gap, floor, floorAtMs, reviewedAtMs, atMs, unconfirmed, names, orderingLease, periods);
    }

    public LedgerNotes withUnconfirmed(boolean next) {
        return new LedgerNotes(gap, floor, floorAtMs, reviewedAtMs, catchUpAtMs, next, names, orderingLease, periods);
    }

    public LedgerNotes withNames(Map<String, Long> next) {
        return new LedgerNotes(
                gap, floor, floorAtMs, reviewedAtMs, catchUpAtMs, unconfirmed, next, orderingLease, periods);
    }

    public LedgerNotes withOrderingLease(Optional<OrderingLease> next) {
        return new LedgerNotes(gap, floor, floorAtMs, reviewedAtMs, catchUpAtMs, unconfirmed, names, next, periods);
    }

    public LedgerNotes withPeriods(PeriodCounters next) {
        return new LedgerNotes(
                gap, floor, floorAtMs, reviewedAtMs, catchUpAtMs, unconfirmed, names, orderingLease, next);
    }

    private Map<String, String> fields() {
        Map<String, Long> escapedNames = new TreeMap<>();
        names.forEach((name, turn) -> escapedNames.put(PercentEscapes.encode(name, SEPARATORS), turn));
        return new TreeMap<>(Map.of(
                GAP,
                gap.format(),
                FLOOR,
                Long.toString(floor),
                FLOOR_AT,
                Long.toString(floorAtMs),
                REVIEWED_AT,
                Long.toString(reviewedAtMs),
                CATCH_UP_AT,
                Long.toString(catchUpAtMs),
                UNCONFIRMED,
                Boolean.toString(unconfirmed),
                NAMES,
                TextFields.format(escapedNames),
                PERIODS,
                periods.format()));
    }
}
