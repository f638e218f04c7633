package dev.firn.cli.importer;

import dev.firn.cli.common.UserException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Reads a table from CSV or TSV. It refuses a file rather than skip a line that could be a row, or merge it into
 * another row's cell.
 *
 * <p>There are two kinds of TSV. mysql and psql escape with backslashes, and treat quotes as data. Spreadsheets use
 * quotes, and treat backslashes as data. A file is parsed both ways, and is refused if the two would give different
 * pools.
 */
record DelimitedTextReader(String name, SourceSystem source, TableHeader header, boolean exact) {
    private static final Set<String> NULLS = Set.of("NULL", "\\N");

    /** Matches a cell that a spreadsheet would quote, because it holds a quote, a comma or a line break. */
    private static final Pattern QUOTED_CELL = Pattern.compile("(?m)(^|\t)\"[^\"\t,\n]*+(\"\"|[,\n])");

    /**
     * Finds a row inside a cell. A spreadsheet that opens mysql's output merges the rows between two quotes into one
     * cell, and saves them so.
     */
    private static final Pattern NUMBER_BETWEEN_TABS = Pattern.compile("\t[0-9]+\t");

    List<TableRow> rows(String text) {
        requireNoRowAboveHeader(text);
        String table = text.substring(header.offset());
        CSVFormat quoting = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(header.delimiter())
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(header.delimiter() != '\t' && !exact)
                .get();
        if (header.delimiter() != '\t' || table.startsWith("\"")) {
            return parse(table, quoting);
        }
        CSVFormat escaping = quoting.builder().setQuote(null).setEscape('\\').get();
        ParseResult escaped = ParseResult.of(() -> parse(table.replace("\r", "\\r"), escaping));
        ParseResult quoted = ParseResult.of(() -> parse(table, quoting));
        ParseResult likelier = !exact && QUOTED_CELL.matcher(table).find() ? quoted : escaped;
        if (escaped instanceof ParseResult.Rows one && quoted instanceof ParseResult.Rows other) {
            if (!exact) {
                requireSameTags(one.rows, other.rows);
            }
            return likelier.rows();
        }
        return (escaped instanceof ParseResult.Rows ? escaped : quoted instanceof ParseResult.Rows ? quoted : likelier)
                .rows();
    }

    private sealed interface ParseResult {
        /** Returns the rows, or throws the {@link UserException} with which parsing failed. */
        List<TableRow> rows();

        record Rows(List<TableRow> rows) implements ParseResult {}

        record Failure(UserException cause) implements ParseResult {
            @Override
            public List<TableRow> rows() {
                throw cause;
            }
        }

        static ParseResult of(Supplier<List<TableRow>> parser) {
            try {
                return new Rows(parser.get());
            } catch (UserException failure) {
                return new Failure(failure);
            }
        }
    }

    private List<TableRow> parse(String table, CSVFormat format) {
        List<String> lines = table.lines().toList();
        List<TableRow> rows = new ArrayList<>();
        int first = 0;
        try (CSVParser parser = format.parse(new StringReader(table))) {
            for (CSVRecord record : parser) {
                int end = (int) Math.min(parser.getCurrentLineNumber(), lines.size());
                for (int i = first + 1; i < end; i++) {
                    if (header.looksLikeRow(lines.get(i), source)
                            || NUMBER_BETWEEN_TABS.matcher(lines.get(i)).find()) {
                        throw new UserException(
                                "%s: runs on to line %d by a quote or a backslash, but line %d looks like a row of its own: export it again by mysql --batch and keep it from spreadsheets, or read the table with --jdbc"
                                        .formatted(location(first), header.line() + end - 1, header.line() + i));
                    }
                }
                if (first > 0 && !record.stream().allMatch(String::isBlank)) {
                    rows.add(row(record, location(first)));
                }
                first = end;
                PoolPlanner.requireWithinRowLimit(rows.size(), name);
            }
        } catch (IOException | UncheckedIOException malformed) {
            throw new UserException("%s: a quote is not closed, or stands inside a cell: %s"
                    .formatted(location(first), ExportFileReader.REMEDY));
        }
        return rows;
    }

    private TableRow row(CSVRecord record, String location) {
        List<String> columns = header.columns();
        if (record.size() != columns.size()) {
            throw new UserException("%s: has %d cells, but the header has %d: correct or remove that line, or %s"
                    .formatted(location, record.size(), columns.size(), ExportFileReader.REMEDY));
        }
        Map<String, String> cells = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            // A tag is never null, so in that column the word NULL is the tag itself.
            boolean isNull = NULLS.contains(record.get(i)) && !columns.get(i).equals(source.tagColumn());
            cells.put(columns.get(i), isNull ? "" : record.get(i));
        }
        return new TableRow(location, cells, !exact);
    }

    private void requireNoRowAboveHeader(String text) {
        List<String> above = text.substring(0, header.offset()).lines().toList();
        for (int i = 0; i < above.size(); i++) {
            if (header.looksLikeRow(above.get(i), source)) {
                throw new UserException(
                        "%s, line %d: looks like a row, but the header is in line %d: move the header up"
                                .formatted(name, i + 1, header.line()));
            }
        }
    }

    private void requireSameTags(List<TableRow> escaped, List<TableRow> quoted) {
        for (int i = 0; i < Math.max(escaped.size(), quoted.size()); i++) {
            if (!tag(escaped, i).equals(tag(quoted, i))) {
                throw (i < escaped.size() ? escaped : quoted)
                        .get(i)
                        .error(
                                "%s is [%s] if mysql or psql wrote the file, and [%s] if a spreadsheet did: add --exact for the first, or save it as CSV"
                                        .formatted(source.tagColumn(), tag(escaped, i), tag(quoted, i)));
            }
        }
    }

    private String tag(List<TableRow> rows, int index) {
        return index < rows.size() ? rows.get(index).text(source.tagColumn()) : "";
    }

    private String location(int linesBelowHeader) {
        return name + ", line " + (header.line() + linesBelowHeader);
    }
}
