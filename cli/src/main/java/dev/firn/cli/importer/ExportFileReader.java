package dev.firn.cli.importer;

import dev.firn.cli.common.UserException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads an exported table from a file or from standard input, and chooses the parser for it.
 *
 * @param table the table to take from a dump that has several
 * @param exact whether the user vouches that no spreadsheet or editor has changed the values
 */
record ExportFileReader(SourceSystem source, Optional<String> table, boolean exact) {
    static final Path STANDARD_INPUT = Path.of("-");
    static final String REMEDY =
            "export it with a header line, by mysql --batch, mysqldump, psql --csv, or a spreadsheet's CSV UTF-8";

    private static final int MAX_BYTES = 32 << 20;

    List<TableRow> read(Path file) {
        String name = file.equals(STANDARD_INPUT) ? "standard input" : file.toString();
        String text = text(file, name);
        Optional<TableHeader> header = TableHeader.find(text, source);
        // A statement or a header, whichever comes first, decides the format. Each can resemble the other: an INSERT
        // may list the columns, and a description may quote an INSERT.
        if (SqlDumpReader.firstStatement(text)
                .filter(at -> header.isEmpty() || at <= header.get().offset())
                .isPresent()) {
            return new SqlDumpReader(name, source, table).rows(text);
        }
        if (header.isEmpty()) {
            throw TableHeader.missing(name, text, source);
        }
        return PoolPlanner.requireRows(new DelimitedTextReader(name, source, header.get(), exact).rows(text), name);
    }

    /**
     * Reads the text, and makes its lines end in line feeds. Among line feeds a lone carriage return is kept, since it
     * is data that mysql does not escape.
     */
    private static String text(Path file, String name) {
        try (InputStream in = file.equals(STANDARD_INPUT) ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it has over " + MAX_BYTES + " bytes");
            }
            StringWriter decoded = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(decoded);
            String text = decoded.toString();
            return text.contains("\n") ? text.replaceAll("\r++\n", "\n") : text.replace('\r', '\n');
        } catch (NoSuchFileException missing) {
            throw new UserException(name + ": no such file");
        } catch (CharacterCodingException legacy) {
            throw new UserException(
                    name + ": is not text in UTF-8 or UTF-16, and may be in GBK or be a workbook: " + REMEDY);
        } catch (IOException unreadable) {
            throw new UserException(name + ": cannot be read: " + unreadable.getMessage());
        }
    }
}
