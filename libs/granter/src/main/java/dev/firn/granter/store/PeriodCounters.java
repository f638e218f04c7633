package dev.firn.granter.store;

import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How far a dated pool's latest periods have come. Every later release must read its text.
 *
 * @param numbers the last number that was reserved or skipped, by the period's key
 * @param total the ledger's own counter when these were written. That counter rises with every period's numbers, so its rise since
 *     then bounds what these do not show
 */
public record PeriodCounters(NavigableMap<Long, Long> numbers, long total) {
    public static final PeriodCounters NONE = new PeriodCounters(new TreeMap<>(), 0);

    /** No more periods than this are ever open together. */
    private static final int MAX_PERIODS = 3;

    public PeriodCounters {
        numbers = Collections.unmodifiableNavigableMap(new TreeMap<>(numbers));
    }

    /** The period's last number. One that is too old to be remembered counts as used up. */
    long numberOf(long key, long capacity) {
        return numbers.size() == MAX_PERIODS && key < numbers.firstKey() ? capacity : numbers.getOrDefault(key, 0L);
    }

    PeriodCounters with(long key, long number, long nextTotal) {
        NavigableMap<Long, Long> next = new TreeMap<>(numbers);
        next.merge(key, number, Math::max);
        if (next.size() > MAX_PERIODS) {
            next.pollFirstEntry();
        }
        return new PeriodCounters(next, nextTotal);
    }

    static PeriodCounters parse(String text) {
        Map<String, String> fields = TextFields.parse(text);
        long total = TextFields.number(TextFields.take(fields, "total"));
        NavigableMap<Long, Long> numbers = new TreeMap<>();
        fields.forEach((key, number) -> numbers.put(TextFields.number(key), TextFields.number(number)));
        return new PeriodCounters(numbers, total);
    }

    String format() {
        Map<String, Long> fields = new TreeMap<>(Map.of("total", total));
        numbers.forEach((key, number) -> fields.put(key.toString(), number));
        return TextFields.format(fields);
    }
}
