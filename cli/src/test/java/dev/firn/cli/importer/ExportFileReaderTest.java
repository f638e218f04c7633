package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.cli.common.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFileReaderTest {
    private static final String HEADER = "biz_tag\tmax_id\tstep\tdescription\n";
    private static final String LONE_QUOTES = HEADER + """
            pipes\t11\t10\t"3 and wider
            valves\t21\t10\tall kinds
            hoses\t31\t10\tunder 2"
            """;
    private static final String DUMP = """
            CREATE TABLE `leaf_alloc` (`step` int(0) UNSIGNED, `biz_tag` varchar(128), `max_id` bigint, note text, PRIMARY KEY (`biz_tag`) USING BTREE) ROW_FORMAT = Dynamic;
            INSERT INTO `leaf_alloc` VALUES (10,'pipes',11,'it\\'s (a), \\\\'),(10,'valves','21',NULL);
            """;
    private static final List<String> PIECES =
            List.of("\"", "\"", "'", "\\", "\t", "\n", "\r", ",", ";", " ", "a", "7", "订", "),(", "-- ", "/*");

    @TempDir
    Path dir;

    @Test
    void aQuoteInMysqlsOutputIsItself() throws IOException {
        assertThat(counters(LONE_QUOTES)).containsExactly("pipes=11", "valves=21", "hoses=31");
        assertThat(read(HEADER + "a\t1\t1\t\"old\"\nb\t2\t1\t\"new\" ones\n"))
                .extracting(row -> row.text("description"))
                .containsExactly("\"old\"", "\"new\" ones");
    }

    @Test
    void loneQuotesInCsvAreRefusedByTheirLines() {
        assertRefused(LONE_QUOTES.replace('\t', ','), "line 2: runs on to line 4", "line 3 looks like a row");
    }

    @Test
    void rowsThatASpreadsheetHasTakenIntoOneCellAreRefused() {
        String saved = "biz_tag,max_id,step,description\npipes,11,10,\"3 and wider\nhoses\t31\t10\tunder 2\"\n";
        assertRefused(saved, "line 2: runs on to line 3");
    }

    @Test
    void noDescriptionChangesWhichRowsAreRead() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<String> descriptions = Stream.generate(() -> random.ints(random.nextInt(5), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(Collectors.joining()))
                    .limit(4)
                    .toList();
            UnaryOperator<String> escaped =
                    text -> text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n");
            String csvHeader = HEADER.replace('\t', ',');
            for (String export : List.of(
                    table(HEADER, "t%d\t%d\t1\t%s\n", descriptions, escaped),
                    table(
                            HEADER,
                            "t%d\t%d\t1\t%s\r\n",
                            descriptions,
                            CSVFormat.EXCEL.builder().setDelimiter('\t').get()::format),
                    table(csvHeader, "t%d,%d,1,%s\n", descriptions, CSVFormat.EXCEL::format),
                    table(
                            "",
                            "INSERT INTO leaf_alloc (biz_tag, max_id, step, description) VALUES ('t%d',%d,1,'%s');\n",
                            descriptions,
                            text -> escaped.apply(text).replace("'", "\\'")))) {
                assertThat(counters(export)).as(export).containsExactly("t0=100", "t1=101", "t2=102", "t3=103");
            }
            try {
                assertThat(counters(table(csvHeader, "t%d,%d,1,%s\n", descriptions, escaped)))
                        .as("CSV that nobody quoted: %s", descriptions)
                        .containsExactly("t0=100", "t1=101", "t2=102", "t3=103");
            } catch (UserException refused) {
                assertThat(refused).hasMessageContaining(", line ");
            }
        }
    }

    @Test
    void aTagThatDependsOnWhoWroteTheFileIsRefusedUntilTheUserSays() throws IOException {
        String export = HEADER + "a\\\\b\t1\t1\t\n";
        assertRefused(export, "line 2", "[a\\b] if mysql", "[a\\\\b] if a spreadsheet", "--exact");
        assertThat(read(export, Optional.empty(), true))
                .extracting(row -> row.text("biz_tag"))
                .containsExactly("a\\b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql: [Warning] Using a password on the command line interface can be insecure.\nbiz_tag\tmax_id\tstep\npipes\t11\t10\n",
                "The \"shop,,\n,,\nbiz_tag,max_id,step\npipes,11,10\n",
                "Biz Tag; maxId; STEP\rpipes; 11; 10\r",
                "\"biz_tag\"\t\"max_id\"\t\"step\"\n\"pipes\"\t11\t10",
                "insert into ids.t_alloc (id, biz_tag, max_id, step, at) values (1, \"pipes\", 11, 10, now())",
                "REPLACE INTO `leaf_alloc` (`biz_tag`,`max_id`,`step`) VALUES (_utf8mb4'pipes',11,10);"
            })
    void whatStandsAroundATableIsPassedOver(String export) throws IOException {
        assertThat(counters(export)).containsExactly("pipes=11");
    }

    @Test
    void aRowAboveTheHeaderIsNotTakenForATitle() {
        assertRefused("apples,5,10\nbiz_tag,max_id,step\npipes,11,10\n", "line 1: looks like a row", "line 2");
    }

    @Test
    void aDumpIsReadByItsOwnColumnsAndOtherTablesAreLeftOut() throws IOException {
        assertThat(counters("CREATE TABLE users (id int);\nINSERT INTO users VALUES (1);\n" + DUMP))
                .containsExactly("pipes=11", "valves=21");
        String withBackup = DUMP.replace("leaf_alloc", "backup").replace("11", "5") + DUMP;
        assertRefused(withBackup, "[backup, leaf_alloc]", "--table");
        assertThat(read(withBackup, Optional.of("ids.leaf_alloc"), false))
                .extracting(row -> row.text("max_id"))
                .containsExactly("11", "21");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            NULL);       | NULL); UPDATE leaf_alloc SET max_id = 99;          | only a database can work out
            NULL);       | NULL) ON DUPLICATE KEY UPDATE max_id = 99;         | only a database can work out
            NULL);       | NULL); INSERT INTO leaf_alloc SELECT * FROM other; | only a database can work out
            NULL);       | NU                                                 | cannot be read as MySQL's statements
            ,NULL        | ~~                                                 | row 2: has 3 values for 4 columns
            ,11,         | ,11 + 90,                                          | row 1: max_id is 11 + 90
            'pipes'      | 0x61                                               | row 1: biz_tag is 0x61
            TABLE `leaf_ | TABLE `other_                                      | --complete-insert
            `biz_tag` v  | `biz_type` v                                       | check the system's name
            NULL);       | NULL); -- MySQL dump 10.13                         | lacks mysqldump's last line
            NULL);       | NULL); -- PostgreSQL database dump                 | psql --csv
            """)
    void aDumpThatMayNotShowTheCountersIsRefused(String right, String wrong, String message) {
        assertRefused(DUMP.replace(right, wrong), message);
    }

    @Test
    void everyInputHasALimit() {
        assertRefused(HEADER + "a\t1\t1\t\n".repeat(PoolPlanner.MAX_ROWS + 1), "over 100000 rows");
        assertRefused(DUMP + " ".repeat(4 << 20), "is a dump of over 4194304 characters");
        assertRefused("", "is empty");
        assertRefused(HEADER, "export: has no rows");
    }

    private static String table(String header, String row, List<String> descriptions, UnaryOperator<String> written) {
        return IntStream.range(0, descriptions.size())
                .mapToObj(i -> row.formatted(i, 100 + i, written.apply(descriptions.get(i))))
                .collect(Collectors.joining("", header, ""));
    }

    private void assertRefused(String export, String... parts) {
        assertThatThrownBy(() -> read(export)).isInstanceOf(UserException.class).hasMessageContainingAll(parts);
    }

    private List<String> counters(String export) throws IOException {
        return read(export).stream()
                .map(row -> row.text("biz_tag") + "=" + row.text("max_id"))
                .toList();
    }

    private List<TableRow> read(String export) throws IOException {
        return read(export, Optional.empty(), false);
    }

    private List<TableRow> read(String export, Optional<String> table, boolean exact) throws IOException {
        return new ExportFileReader(SourceSystem.leaf, table, exact)
                .read(Files.write(dir.resolve("export"), export.getBytes(UTF_8)));
    }
}
