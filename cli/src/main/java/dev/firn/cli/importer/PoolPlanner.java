package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.common.UserException;
import dev.firn.model.Bindings;
import dev.firn.model.PercentEscapes;
import dev.firn.model.ResourceKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Decides which pools replace the rows of one or more databases, and where each pool starts.
 *
 * @param complete whether the user vouches that no database is left out
 */
record PoolPlanner(SourceSystem source, List<String> skips, List<String> renames, boolean complete) {
    static final int MAX_ROWS = 100_000;

    private static final int MAX_SLUG_CHARS = 54;
    private static final int HASH_DIGITS = 8;

    record Pool(String name, String tag, long start, long randomGaps, String description) {}

    static List<TableRow> requireRows(List<TableRow> rows, String table) {
        if (rows.isEmpty()) {
            throw new UserException(table + ": has no rows: check that it is the table that the system uses");
        }
        return rows;
    }

    static void requireWithinRowLimit(int rows, String table) {
        if (rows > MAX_ROWS) {
            throw new UserException("%s: has over %d rows: import it in parts".formatted(table, MAX_ROWS));
        }
    }

    /** Returns the pools, sorted by tag. Throws {@link UserException} naming the first bad row. */
    List<Pool> of(List<List<TableRow>> databases) {
        Set<String> tags = databases.stream()
                .flatMap(List::stream)
                .map(row -> row.text(source.tagColumn()))
                .collect(Collectors.toSet());
        TagOptions choices = TagOptions.of(skips, renames, tags);
        Map<String, String> tagsByName = new HashMap<>();
        List<Pool> pools = new ArrayList<>();
        counters(databases, choices).forEach((tag, counters) -> {
            String name = choices.poolNames().getOrDefault(tag, name(tag));
            // A pool must not be named as another tag, even a skipped one. That tag's callers would draw from this
            // pool, and repeat their own IDs.
            String other = !name.equals(tag) && tags.contains(name) ? name : tagsByName.put(name, tag);
            if (other != null) {
                throw counters.get(0)
                        .row()
                        .error("\"%s\" would be named %s, as the tag \"%s\" is: choose another with --rename %s=NAME"
                                .formatted(tag, name, other, PercentEscapes.encode(tag)));
            }
            pools.add(pool(name, counters));
        });
        if (pools.isEmpty()) {
            throw new UserException("--skip leaves no row: skip fewer");
        }
        return pools;
    }

    /**
     * Returns the pool's name for a tag. It depends on that tag alone, so a later import finds the same pool, and a
     * hash keeps a_b apart from a-b.
     */
    static String name(String tag) {
        if (ResourceKey.isLabel(tag)) {
            return tag;
        }
        String slug = tag.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String hash = UUID.nameUUIDFromBytes(tag.getBytes(UTF_8)).toString().substring(0, HASH_DIGITS);
        return (slug.substring(0, Math.min(slug.length(), MAX_SLUG_CHARS)) + "-" + hash).replaceAll("^-+|-(?=-)", "");
    }

    private Map<String, List<SourceSystem.Counter>> counters(List<List<TableRow>> databases, TagOptions choices) {
        Map<String, List<SourceSystem.Counter>> byTag = new TreeMap<>();
        for (List<TableRow> rows : databases) {
            Map<String, TableRow> seen = new HashMap<>();
            for (TableRow row : rows) {
                String tag = row.text(source.tagColumn());
                if (choices.skipped().contains(tag)) {
                    continue;
                }
                if (!choices.poolNames().containsKey(tag) && !Bindings.isName(tag)) {
                    throw row.error(
                            "%s is \"%s\", which cannot be an alias (%s): add --skip '%s', or --rename '%4$s=NAME'"
                                    .formatted(
                                            source.tagColumn(), tag, Bindings.NAME_REMEDY, PercentEscapes.encode(tag)));
                }
                TableRow earlier = seen.put(tag, row);
                if (earlier != null) {
                    throw row.error(
                            "\"%s\" is also at %s: give each database its own file".formatted(tag, earlier.location()));
                }
                byTag.computeIfAbsent(tag, first -> new ArrayList<>()).add(source.read(row));
            }
        }
        return byTag;
    }

    /**
     * Merges one tag's counters. A pool issues IDs of every remainder, so it must start above the counters of all the
     * databases.
     */
    private Pool pool(String name, List<SourceSystem.Counter> counters) {
        SourceSystem.Counter highest =
                Collections.max(counters, Comparator.comparingLong(SourceSystem.Counter::nextId));
        long delta =
                counters.stream().mapToLong(SourceSystem.Counter::delta).max().orElseThrow();
        long remainders = counters.stream()
                .map(SourceSystem.Counter::remainder)
                .distinct()
                .count();
        if (remainders < delta && !complete) {
            throw highest.row()
                    .error(
                            "\"%s\" has delta %d, so other databases may have issued higher IDs: give them too, or add --no-other-databases"
                                    .formatted(highest.tag(), delta));
        }
        return new Pool(
                name,
                highest.tag(),
                highest.nextId(),
                highest.randomGaps(),
                counters.get(0)
                        .row()
                        .text("description")
                        .replaceAll("\r\n?", "\n")
                        .strip());
    }
}
