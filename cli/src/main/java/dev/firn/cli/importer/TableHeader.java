package dev.firn.cli.importer;

import dev.firn.cli.common.UserException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The line of an export that names the table's columns. A title or a client's warning may come before it.
 *
 * @param line the line's number, counted from 1
 * @param offset where the line begins in the text
 */
record TableHeader(int line, int offset, char delimiter, List<String> columns) {
    private static final int MAX_LINE = 100;
    private static final int MAX_CHARS = 4_096;
    private static final List<Character> DELIMITERS = List.of('\t', ';', ',');

    static Optional<TableHeader> find(String text, SourceSystem source) {
        return candidates(text)
                .filter(it -> source.columns.stream().allMatch(it::namesOnce))
                .findFirst();
    }

    /** Returns the error for a text with no header. It points to the line that comes closest to one. */
    static UserException missing(String name, String text, SourceSystem source) {
        if (text.isBlank()) {
            return new UserException(name + ": is empty: " + ExportFileReader.REMEDY);
        }
        if (text.lines()
                .limit(MAX_LINE)
                .anyMatch(line -> line.contains("|") && line.contains(source.counterColumn()))) {
            return new UserException(name + ": is a table drawn for a terminal: " + ExportFileReader.REMEDY);
        }
        TableHeader closest = candidates(text)
                .reduce((best, next) -> next.named(source) > best.named(source) ? next : best)
                .orElseThrow();
        return new UserException(
                "%s, line %d: the header must name the column %s once, as %s's table does: check the system's name, and %s"
                        .formatted(
                                name,
                                closest.line,
                                source.columns.stream()
                                        .filter(column -> !closest.namesOnce(column))
                                        .findFirst()
                                        .orElseThrow(),
                                source,
                                ExportFileReader.REMEDY));
    }

    /** Converts a heading such as {@code "Max ID"} or {@code maxId} to the table's column name. */
    static String column(String heading) {
        return heading.replaceAll("^[\\h\"'`]+|[\\h\"'`]+$", "")
                .replaceAll("[-\\h]+|(?<=[a-z])(?=[A-Z])", "_")
                .toLowerCase(Locale.ROOT);
    }

    /** Whether a line that was not read as a row could be one, because it has a number in the counter's column. */
    boolean looksLikeRow(String other, SourceSystem source) {
        String[] cells = other.split(String.valueOf(delimiter), -1);
        int counter = columns.indexOf(source.counterColumn());
        return cells.length >= columns.size() && cells[counter].matches("[ \"]*[0-9]+[ \"]*");
    }

    private boolean namesOnce(String column) {
        return Collections.frequency(columns, column) == 1;
    }

    private long named(SourceSystem source) {
        return source.columns.stream().filter(columns::contains).count();
    }

    private static Stream<TableHeader> candidates(String text) {
        String[] lines = text.split("\n", MAX_LINE + 1);
        return IntStream.range(0, Math.min(lines.length, MAX_LINE))
                .boxed()
                .flatMap(i -> DELIMITERS.stream().map(delimiter -> at(lines, i, delimiter)));
    }

    private static TableHeader at(String[] lines, int index, char delimiter) {
        String line = lines[index].length() > MAX_CHARS ? "" : lines[index];
        return new TableHeader(
                index + 1,
                Stream.of(lines).limit(index).mapToInt(it -> it.length() + 1).sum(),
                delimiter,
                Stream.of(line.split(String.valueOf(delimiter), -1))
                        .map(TableHeader::column)
                        .toList());
    }
}
