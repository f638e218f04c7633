package dev.firn.cli.importer;

import dev.firn.core.Bindings;
import java.util.List;

/** A system to import from, and how its table is read. */
enum Source {
    /** Its {@code max_id} is the first ID that nobody has reserved. */
    leaf("leaf_alloc", "biz_tag", "max_id", "step"),
    /** Its {@code max_id} is the last one reserved, and it issues only those with a remainder. */
    tinyid("tiny_id_info", "biz_type", "max_id", "step", "delta", "remainder"),
    /** Its {@code last_max_id} is the last one reserved. */
    cosid("cosid", "name", "last_max_id");

    /** One row: the next ID that its system would issue, of those with this remainder. */
    record Counter(Row row, String tag, long nextId, long delta, long remainder) {}

    final String table;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    final List<String> columns;

    Source(String table, String... columns) {
        this.table = table;
        this.columns = List.of(columns);
    }

    Counter read(Row row) {
        String tag = row.text(columns.get(0));
        if (!Bindings.isName(tag)) {
            throw row.bad(
                    "%s is \"%s\", which cannot be an alias: %s".formatted(columns.get(0), tag, Bindings.NAME_REMEDY));
        }
        long counter = row.number(columns.get(1), 0, Long.MAX_VALUE - Integer.MAX_VALUE);
        if (this != cosid) {
            row.number("step", 1, Integer.MAX_VALUE);
        }
        long delta = this == tinyid ? row.number("delta", 1, Integer.MAX_VALUE) : 1;
        long remainder = this == tinyid ? row.number("remainder", 0, delta - 1) : 0;
        long lowest = this == leaf ? Math.max(1, counter) : counter + 1;
        return new Counter(row, tag, lowest + Math.floorMod(remainder - lowest, delta), delta, remainder);
    }
}
