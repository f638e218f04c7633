package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.UserException;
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
 * Decides the pools that take over from one or more databases' rows.
 *
 * @param complete whether the user vouches that no database is left out
 */
record Pools(Source source, List<String> skips, List<String> renames, boolean complete) {
    static final int MAX_ROWS = 100_000;

    private static final int MAX_SLUG_CHARS = 54;
    private static final int HASH_DIGITS = 8;

    record Pool(String name, String tag, long start, long randomGaps, String description) {}

    static List<Row> requireRows(List<Row> rows, String table) {
        if (rows.isEmpty()) {
            throw new UserException(table + ": has no rows: check that it is the table that the system uses");
        }
        return rows;
    }

    static void requireRoom(int rows, String table) {
        if (rows > MAX_ROWS) {
            throw new UserException("%s: has over %d rows: import it in parts".formatted(table, MAX_ROWS));
        }
    }

    /** In the order of their tags. Throws {@link UserException} naming the first bad row. */
    List<Pool> of(List<List<Row>> databases) {
        Set<String> tags = databases.stream()
                .flatMap(List::stream)
                .map(row -> row.text(source.tagColumn()))
                .collect(Collectors.toSet());
        TagChoices choices = TagChoices.of(skips, renames, tags);
        Map<String, String> tagsByName = new HashMap<>();
        List<Pool> pools = new ArrayList<>();
        counters(databases, choices).forEach((tag, counters) -> {
            String name = choices.poolNames().getOrDefault(tag, name(tag));
            // Callers of the other tag, even a skipped one, would draw from this counter and repeat their own IDs.
            String other = !name.equals(tag) && tags.contains(name) ? name : tagsByName.put(name, tag);
            if (other != null) {
                throw counters.get(0)
                        .row()
                        .bad("\"%s\" would be named %s, as the tag \"%s\" is: choose another with --rename %s=NAME"
                                .formatted(tag, name, other, PercentEscapes.encode(tag)));
            }
            pools.add(pool(name, counters));
        });
        if (pools.isEmpty()) {
            throw new UserException("--skip leaves no row: skip fewer");
        }
        return pools;
    }

    /** A tag's name depends on that tag alone, so a later import finds the same pool, and a_b never meets a-b. */
    static String name(String tag) {
        if (ResourceKey.isLabel(tag)) {
            return tag;
        }
        String slug = tag.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String hash = UUID.nameUUIDFromBytes(tag.getBytes(UTF_8)).toString().substring(0, HASH_DIGITS);
        return (slug.substring(0, Math.min(slug.length(), MAX_SLUG_CHARS)) + "-" + hash).replaceAll("^-+|-(?=-)", "");
    }

    private Map<String, List<Source.Counter>> counters(List<List<Row>> databases, TagChoices choices) {
        Map<String, List<Source.Counter>> byTag = new TreeMap<>();
        for (List<Row> rows : databases) {
            Map<String, Row> seen = new HashMap<>();
            for (Row row : rows) {
                String tag = row.text(source.tagColumn());
                if (choices.skipped().contains(tag)) {
                    continue;
                }
                if (!choices.poolNames().containsKey(tag) && !Bindings.isName(tag)) {
                    throw row.bad(
                            "%s is \"%s\", which cannot be an alias (%s): add --skip '%s', or --rename '%4$s=NAME'"
                                    .formatted(
                                            source.tagColumn(), tag, Bindings.NAME_REMEDY, PercentEscapes.encode(tag)));
                }
                Row earlier = seen.put(tag, row);
                if (earlier != null) {
                    throw row.bad(
                            "\"%s\" is also at %s: give each database its own file".formatted(tag, earlier.location()));
                }
                byTag.computeIfAbsent(tag, first -> new ArrayList<>()).add(source.read(row));
            }
        }
        return byTag;
    }

    /** A pool issues every remainder, so it must begin above the counters of all the tag's databases. */
    private Pool pool(String name, List<Source.Counter> counters) {
        Source.Counter highest = Collections.max(counters, Comparator.comparingLong(Source.Counter::nextId));
        long delta = counters.stream().mapToLong(Source.Counter::delta).max().orElseThrow();
        long remainders =
                counters.stream().map(Source.Counter::remainder).distinct().count();
        if (remainders < delta && !complete) {
            throw highest.row()
                    .bad(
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
