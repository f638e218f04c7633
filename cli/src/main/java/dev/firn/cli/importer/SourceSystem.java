package dev.firn.cli.importer;

import java.util.List;

/** A system to import from, with the layout and meaning of its table. */
enum SourceSystem {
    /** Leaf's {@code max_id} is the first ID that nobody has reserved. */
    leaf("leaf_alloc", "biz_tag", "max_id", "step"),
    /** Tinyid's {@code max_id} is the last ID reserved. Each database issues only the IDs with its remainder. */
    tinyid("tiny_id_info", "biz_type", "max_id", "step", "delta", "remainder"),
    /** CosId's {@code last_max_id} is the last ID reserved. */
    cosid("cosid", "name", "last_max_id");

    /** A column in some forks of Leaf: each ID is up to this much above the one before. */
    private static final String RANDOM_STEP = "random_step";

    /** The state of one row. {@code nextId} is the next ID with this remainder that the system would issue. */
    record Counter(TableRow row, String tag, long nextId, long delta, long remainder, long randomGaps) {}

    final String table;

    @SuppressWarnings("ImmutableEnumChecker") // The list comes from List.of, so it is immutable.
    final List<String> columns;

    SourceSystem(String table, String... columns) {
        this.table = table;
        this.columns = List.of(columns);
    }

    String tagColumn() {
        return columns.get(0);
    }

    String counterColumn() {
        return columns.get(1);
    }

    Counter read(TableRow row) {
        String tag = row.tag(tagColumn());
        long counter = row.number(counterColumn(), 0, Long.MAX_VALUE - Integer.MAX_VALUE);
        if (this != cosid) {
            row.number("step", 1, Integer.MAX_VALUE);
        }
        long delta = this == tinyid ? row.number("delta", 1, Integer.MAX_VALUE) : 1;
        long remainder = this == tinyid ? row.number("remainder", 0, delta - 1) : 0;
        long lowest = this == leaf ? Math.max(1, counter) : counter + 1;
        long randomStep =
                this == leaf && !row.text(RANDOM_STEP).isBlank() ? row.number(RANDOM_STEP, 0, Long.MAX_VALUE) : 1;
        return new Counter(
                row,
                tag,
                lowest + Math.floorMod(remainder - lowest, delta),
                delta,
                remainder,
                Math.max(0, randomStep - 1));
    }
}
