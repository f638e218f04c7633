package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.firn.cli.Run;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.testing.Tags;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
    private static final String LEAF = """
            biz_tag,max_id,step,description
            orders,2001,2000,"订单, ""main""
            table"
            a_b,1,10,
            a-b,9007199254740993,10,x
            """;

    @TempDir
    Path dir;

    @Test
    void leafsNextIdIsItsMaxIdAndTagsBecomeAliases() throws IOException {
        assertThat(run("leaf", LEAF, "-n", "shop").output()).isEqualTo("""
                ---
                apiVersion: "firn.dev/v1alpha1"
                kind: "SegmentPool"
                metadata:
                  name: "a-b"
                  namespace: "shop"
                  annotations:
                    kubernetes.io/description: "x"
                spec:
                  start: "9007199254740993"
                ---
                apiVersion: "firn.dev/v1alpha1"
                kind: "SegmentPool"
                metadata:
                  name: "a-b-dbf08e00"
                  namespace: "shop"
                spec:
                  start: "1"
                  aliases:
                    - "a_b"
                ---
                apiVersion: "firn.dev/v1alpha1"
                kind: "SegmentPool"
                metadata:
                  name: "orders"
                  namespace: "shop"
                  annotations:
                    kubernetes.io/description: "订单, \\"main\\"\\ntable"
                spec:
                  start: "2001"
                """);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0, 2", "1, 2, 1, 3", "1, 2, 0, 2", "100, 3, 2, 101", "0, 1, 0, 1"})
    void tinyidsNextIdIsAboveItsMaxIdAndHasItsRemainder(long maxId, int delta, int remainder, long next)
            throws IOException {
        String table = "biz_type,max_id,step,delta,remainder\nt,%d,100,%d,%d".formatted(maxId, delta, remainder);
        assertThat(run("tinyid", table, "--no-other-databases").output()).contains("start: \"" + next + "\"");
    }

    @Test
    void tinyidsDatabasesMustAllBeGivenAndTheHighestCounts() throws IOException {
        String odd = "biz_type,max_id,step,delta,remainder\nt,900,100,2,1";
        Path even = Files.writeString(dir.resolve("even.csv"), odd.replace("900,100,2,1", "5000,100,2,0"));
        assertThat(run("tinyid", odd).failure()).contains("line 2", "give them too");
        assertThat(run("tinyid", odd, "-f", even.toString()).output()).contains("start: \"5002\"");
    }

    @Test
    void cosidsNextIdIsOneAboveItsLast() throws IOException {
        assertThat(run("cosid", "name,last_max_id,last_fetch_time\ncosid.__share__,700,0")
                        .output())
                .contains("start: \"701\"", "- \"cosid.__share__\"");
    }

    @Test
    void anyTagBecomesAnAliasAsItIs() throws IOException {
        String table = Tags.AWKWARD.stream()
                .map(tag -> CSVFormat.DEFAULT.format(tag, 700) + "\n")
                .collect(Collectors.joining("", "name,last_max_id\n", ""));
        List<JsonNode> manifests = new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(run("cosid", table).output())
                .readAll();
        assertThat(manifests)
                .map(pool -> pool.at("/spec/aliases/0").textValue())
                .containsExactlyInAnyOrderElementsOf(Tags.AWKWARD);
    }

    @Test
    void aTableComesFromStandardInputToo() throws IOException {
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(LEAF.getBytes(UTF_8)));
        try {
            assertThat(Run.of("import", "leaf", "-f", "-").output())
                    .isEqualTo(run("leaf", LEAF).output());
            assertThat(Run.of("import", "leaf", "-f", "-").failure()).contains("standard input: is empty");
            assertThat(Run.of("import", "leaf", "-f", "-", "-f", "-").failure()).contains("twice");
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void aRoundCounterIsTakenOnceTheUserSaysThatItIsExact() throws IOException {
        String table = "biz_tag\tmax_id\tstep\nbills\t2027010100002000\t1000\n";
        assertThat(run("leaf", table).failure()).contains("looks rounded", "add --exact");
        assertThat(run("leaf", table, "--exact").output()).contains("start: \"2027010100002000\"");
        assertThat(run("leaf", table.replace("2027010100002000", "2.02701E+15"), "--exact")
                        .failure())
                .contains("looks rounded")
                .doesNotContain("--exact");
    }

    @Test
    void aSkippedRowIsLeftOutAndNotChecked() throws IOException {
        assertThat(run("leaf", LEAF + "订单,broken,0,\n", "--skip=%E8%AE%A2%E5%8D%95", "--skip=a_b", "--skip=a-b")
                        .output())
                .containsOnlyOnce("SegmentPool")
                .contains("name: \"orders\"");
    }

    @Test
    void aRenamedPoolKeepsItsTagAsAnAliasIfThatCanBeOne() throws IOException {
        Run run = run("leaf", LEAF + "x=订单,5,1,\n,6,1,\n", "--rename=x=订单=cn-orders", "--rename==nameless");
        assertThat(run.output())
                .containsIgnoringWhitespaces("name: \"cn-orders\" spec: start: \"5\" aliases: - \"x=订单\"")
                .containsIgnoringWhitespaces("name: \"nameless\" spec: start: \"6\" ---");
        assertThat(run.err()).contains("its callers must ask for nameless");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --skip=Orders                            | "Orders", which is no row's tag
            --skip=orders --skip=a_b --skip=a-b      | leaves no row
            --rename=a_b                             | write TAG=NAME
            --rename=a_b=A                           | write TAG=NAME
            --rename=a_b=x --rename=a_b=y            | renamed twice
            --rename=a_b=x --rename=a-b=x            | would be named x
            --rename=a_b=orders --skip=orders        | would be named orders
            --rename=a_b=orders --rename=orders=old  | would be named orders
            --tls=Verified                           | are for --jdbc
            """)
    void aChoiceThatCouldMixTwoCountersOrDoNothingIsRefused(String options, String message) throws IOException {
        assertThat(run("leaf", LEAF, options.split(" ", -1)).failure()).contains(message);
    }

    @Test
    void twoTagsWithOneHashAreRefused() throws IOException {
        Map<String, String> byName = new HashMap<>();
        for (int i = 0; ; i++) {
            String tag = Character.toString('一' + i / 1_000) + Character.toString('一' + i % 1_000);
            String other = byName.put(PoolPlanner.name(tag), tag);
            if (other != null) {
                assertThat(run("cosid", "name,last_max_id\n%s,1\n%s,9\n".formatted(tag, other))
                                .failure())
                        .contains(tag, other, "--rename");
                return;
            }
        }
    }

    @Test
    void randomStepBecomesRandomGaps() throws IOException {
        Run run = run("leaf", "biz_tag,max_id,step,random_step\na,1,1,10\nb,1,1,1\nc,1,1,NULL\nd,1,1,5000\n");
        assertThat(run.output().lines().filter(line -> line.contains("randomGaps")))
                .containsExactly("  randomGaps: 9", "  randomGaps: 1000");
        assertThat(run.err()).contains("\"d\" has random_step 5000");
    }

    @Test
    void everyTagGetsALegalNameOfItsOwn() {
        Random random = new Random(1);
        List<String> tags = Stream.generate(() -> random.ints(1 + random.nextInt(random.nextBoolean() ? 4 : 128), 0, 7)
                        .mapToObj(i -> "aA0_-.:".substring(i, i + 1))
                        .collect(Collectors.joining()))
                .filter(Bindings::isName)
                .distinct()
                .limit(3_000)
                .toList();
        assertThat(tags.stream().map(PoolPlanner::name)).doesNotHaveDuplicates().allMatch(ResourceKey::isLabel);
    }

    @Test
    void whatSpreadsheetsSaveGivesTheSameManifests() throws IOException {
        String expected = run("leaf", LEAF).output();
        String tabs = LEAF.replaceAll(",(?! )", "\t");
        for (String text : List.of(
                "\uFEFF" + LEAF.replace("\n", "\r\n"),
                "sep=;\n" + LEAF.replaceAll(",(?! )", ";") + ";;;\n\n",
                tabs,
                LEAF.replace("biz_tag", " BIZ_TAG"))) {
            assertThat(run("leaf", text).output()).isEqualTo(expected);
        }
        assertThat(run("leaf", ("\uFEFF" + tabs.replace("\n", "\r\n")).getBytes(Charset.forName("UTF-16LE")))
                        .output())
                .isEqualTo(expected);
        assertThat(run("leaf", LEAF.getBytes(Charset.forName("GBK"))).failure()).contains("GBK", "CSV UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            9007199254740993 | 1.23E+17           | line 5: max_id is 1.23E+17, which looks rounded by a spreadsheet
            9007199254740993 | 123456789012346000 | line 5: max_id is 123456789012346000, which looks rounded
            2001             | "2,001"            | line 2: max_id is "2,001"
            a_b,1,           | a_b,-1,            | line 4: max_id is "-1"
            1,10,            | 1,0,               | line 4: step is "0"
            a_b              | "a_b "             | line 4: biz_tag is "a_b ", which has a blank at one end
            a_b              | ??                 | --default-character-set=utf8mb4
            a_b              | ``                 | line 4: biz_tag is "", which cannot be an alias
            a-b              | a-b-dbf08e00       | line 4: "a_b" would be named a-b-dbf08e00
            a_b              | orders             | line 4: "orders" is also at
            10,x             | 10                 | line 5: has 3 cells
            biz_tag          | biz_type           | line 1: the header must name the column biz_tag
            table"           | table              | line 2: a quote is not closed
            """)
    void aBadRowIsNamedByLineAndNothingIsPrinted(String right, String wrong, String message) throws IOException {
        assertThat(run("leaf", LEAF.replace(right, wrong)).failure()).contains("table.csv", message);
    }

    @Test
    void aSharedRowIsCheckedAsASpecWouldBe() throws IOException {
        assertThat(run("leaf", LEAF, "--share-row", "mysql://db:3306/leaf").output())
                .contains("dialect: \"MySQL\"", "tag: \"a_b\"", "tls: \"Required\"");
        assertThat(run("leaf", LEAF, "--share-row", "mysql://db:3306/leaf?tls=Verified&caKey=ca.crt")
                        .output())
                .contains("tls: \"Verified\"", "caKey: \"ca.crt\"");
        assertThat(run("leaf", LEAF, "--share-row", "mysql://db/leaf").failure())
                .contains("write HOST:PORT");
    }

    @Test
    void maxIsGivenToEveryPool() throws IOException {
        String table = LEAF.replace("9007199254740993", "2147483647");
        assertThat(run("leaf", table, "--max", "2147483647").output().lines())
                .filteredOn(line -> line.contains(" max:"))
                .hasSize(3)
                .containsOnly("  max: \"2147483647\"");
    }

    @Test
    void aMaxThatARowHasPassedIsRefusedByTheRowsTag() throws IOException {
        assertThat(run("leaf", LEAF, "--max", "2147483647").failure())
                .contains("--max is 2147483647", "\"a-b\" is 9007199254740993");
        assertThat(run("leaf", LEAF, "--max", "0").failure()).contains("--max is 0");
    }

    private Run run(String system, String table, String... options) throws IOException {
        return run(system, table.getBytes(UTF_8), options);
    }

    private Run run(String system, byte[] table, String... options) throws IOException {
        Path file = Files.write(dir.resolve("table.csv"), table);
        return Run.of(Stream.concat(Stream.of("import", system, "-f", file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }
}
