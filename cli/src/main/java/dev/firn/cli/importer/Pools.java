package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.UserException;
import dev.firn.core.ResourceKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Decides the pools that take over from one or more databases' rows. */
final class Pools {
    static final int MAX_ROWS = 100_000;

    private static final int MAX_SLUG_CHARS = 54;
    private static final int HASH_DIGITS = 8;

    record Pool(String name, String tag, long start, String description) {}

    private Pools() {}

    /**
     * In the order of their tags. Throws {@link UserException} naming the first bad row.
     *
     * @param complete whether the user vouches that no database is left out
     */
    static List<Pool> of(Source source, List<List<Row>> databases, boolean complete) {
        Map<String, List<Source.Counter>> byTag = new TreeMap<>();
        for (List<Row> rows : databases) {
            if (rows.isEmpty() || rows.size() > MAX_ROWS) {
                throw new UserException("a table has %d rows: give one with 1 to %d".formatted(rows.size(), MAX_ROWS));
            }
            Map<String, Row> seen = new HashMap<>();
            for (Row row : rows) {
                Source.Counter counter = source.read(row);
                Row earlier = seen.put(counter.tag(), row);
                if (earlier != null) {
                    throw row.bad("\"%s\" is also at %s: give each database its own file"
                            .formatted(counter.tag(), earlier.location()));
                }
                byTag.computeIfAbsent(counter.tag(), tag -> new ArrayList<>()).add(counter);
            }
        }
        byTag.forEach((tag, counters) -> {
            if (!name(tag).equals(tag) && byTag.containsKey(name(tag))) {
                throw counters.get(0)
                        .row()
                        .bad("\"%s\" would be named %s, which is another row's tag: declare one of the two by hand"
                                .formatted(tag, name(tag)));
            }
        });
        return byTag.values().stream().map(counters -> pool(counters, complete)).toList();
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

    /** A pool issues every remainder, so it must begin above the counters of all the tag's databases. */
    private static Pool pool(List<Source.Counter> counters, boolean complete) {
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
                name(highest.tag()),
                highest.tag(),
                highest.nextId(),
                counters.get(0)
                        .row()
                        .text("description")
                        .replaceAll("\r\n?", "\n")
                        .strip());
    }
}
