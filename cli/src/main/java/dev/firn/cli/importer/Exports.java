package dev.firn.cli.importer;

import dev.firn.cli.UserException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a table that mysql, psql or a spreadsheet saved as CSV or TSV. */
final class Exports {
    private static final long MAX_BYTES = 64L << 20;
    private static final Set<String> NULLS = Set.of("NULL", "\\N");

    /** A cell that is all in quotes. mysql and psql never add those to TSV, and spreadsheets never add backslashes. */
    private static final Pattern QUOTED_CELL = Pattern.compile("(?m)(^|\t)\"([^\"]|\"\")*+\"(\t|$)");

    private static final String REMEDY =
            "export it with a header line, by mysql --batch, psql --csv, or a spreadsheet's CSV UTF-8";

    private Exports() {}

    static List<Row> read(Path file, Source source) {
        String text = text(file);
        String header = text.lines()
                .filter(line -> !line.isBlank() && !line.matches("\"?sep=.\"?"))
                .findFirst()
                .orElse("");
        if (header.startsWith("+-") || header.contains("|")) {
            throw new UserException(file + ": is a table drawn for a terminal: " + REMEDY);
        }
        List<Row> rows = new ArrayList<>();
        List<String> columns = null;
        try (CSVParser parser = format(header, text).parse(new StringReader(text))) {
            long line = 1;
            for (CSVRecord record : parser) {
                String location = file + ", line " + line;
                line = parser.getCurrentLineNumber() + 1;
                if (record.stream().allMatch(String::isBlank)
                        || (columns == null && record.get(0).startsWith("sep="))) {
                    continue;
                }
                if (columns == null) {
                    columns = columns(record, source, location);
                } else {
                    rows.add(row(record, columns, location));
                }
            }
        } catch (IOException | UncheckedIOException malformed) {
            throw new UserException("%s: a quote is not closed, or stands inside a cell (%s): %s"
                    .formatted(file, malformed.getMessage(), REMEDY));
        }
        return rows;
    }

    private static String text(Path file) {
        try (BufferedReader reader = new BufferedReader(new UnicodeReader(Files.newInputStream(file)))) {
            if (Files.size(file) > MAX_BYTES) {
                throw new IOException("it has over " + MAX_BYTES + " bytes");
            }
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString().replaceAll("\r\n?", "\n");
        } catch (NoSuchFileException missing) {
            throw new UserException(file + ": no such file");
        } catch (CharacterCodingException legacy) {
            throw new UserException(
                    file + ": is not text in UTF-8 or UTF-16, and may be in GBK or be a workbook: " + REMEDY);
        } catch (IOException unreadable) {
            throw new UserException(file + ": cannot be read: " + unreadable.getMessage());
        }
    }

    private static CSVFormat format(String header, String text) {
        CSVFormat.Builder format = CSVFormat.DEFAULT.builder().setIgnoreEmptyLines(false);
        if (!header.contains("\t")) {
            return format.setDelimiter(header.contains(";") ? ';' : ',')
                    .setIgnoreSurroundingSpaces(true)
                    .get();
        }
        format.setDelimiter('\t');
        return QUOTED_CELL.matcher(text).find()
                ? format.get()
                : format.setQuote(null).setEscape('\\').get();
    }

    private static List<String> columns(CSVRecord header, Source source, String location) {
        List<String> columns =
                header.stream().map(it -> it.strip().toLowerCase(Locale.ROOT)).toList();
        for (String needed : source.columns) {
            if (Collections.frequency(columns, needed) != 1) {
                throw new UserException(
                        "%s: the header must name the column %s once, as %s's table does: check the system's name, and %s"
                                .formatted(location, needed, source, REMEDY));
            }
        }
        return columns;
    }

    private static Row row(CSVRecord record, List<String> columns, String location) {
        if (record.size() != columns.size()) {
            throw new UserException("%s: has %d cells, but the header has %d: %s"
                    .formatted(location, record.size(), columns.size(), REMEDY));
        }
        Map<String, String> cells = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            cells.put(columns.get(i), NULLS.contains(record.get(i)) ? "" : record.get(i));
        }
        return new Row(location, cells, true);
    }
}
