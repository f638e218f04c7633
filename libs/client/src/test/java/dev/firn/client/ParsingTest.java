package dev.firn.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.http.HttpReply;
import dev.firn.client.http.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsingTest {
    @Test
    void anyTextSurvivesJson() throws ProtocolException {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String text = random.ints(8, 0, random.nextBoolean() ? 128 : 0x10000)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
            assertThat(Json.parse(Json.write(Map.of(text, text))).texts()).isEqualTo(Map.of(text, text));
        }
    }

    private static final String RUNS =
            "{\"runs\":[{\"first\":\"9007199254740993\",\"count\":3,\"stride\":1},{\"first\":\"9223372036854774783\",\"count\":2,\"stride\":1024}]}";
    private static final String OK = "HTTP/1.1 200 OK\r\n";
    private static final String WHOLE = OK + "Content-Length: " + RUNS.length() + "\r\n\r\n" + RUNS;
    private static final String CHUNKED = OK
            + "transfer-encoding: chunked\r\n\r\n1a\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n"
                    .formatted(RUNS.substring(0, 26), RUNS.length() - 26, RUNS.substring(26));

    @Test
    void readsRepliesBackToBackAndToTheLastDigit() throws IOException {
        InputStream in = stream(CHUNKED + WHOLE);

        for (int i = 0; i < 2; i++) {
            assertThat(runs(in))
                    .containsExactly(new Run((1L << 53) + 1, 3, 1), new Run(Long.MAX_VALUE - 1024, 2, 1024));
        }
        assertThat(in.read()).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "7\n", "0 t_5\n", "2 t_5\n2 t_6\n", "1 t_5\n2 t_6\n3 t_7\n", "1 5\n", "1 t_0\n"})
    void pairsThatCouldRepeatAnIdAreRefused(String body) throws ProtocolException {
        IdForm form =
                ReplyParser.form("seats", Json.parse("{\"format\":\"Decimal\",\"prefix\":\"t_\",\"scrambled\":true}"));

        assertThat(ReplyParser.pairs("3 t_9\n4 t_2\n", 2, form))
                .isEqualTo(new ReplyParser.Pairs(List.of(new Run(9, 1, 1), new Run(2, 1, 1)), 3, 4));
        assertThatThrownBy(() -> ReplyParser.pairs(body, 2, form)).isInstanceOf(ProtocolException.class);
    }

    @Test
    void replyThatIsCutAnywhereYieldsNothing() {
        for (String reply : List.of(WHOLE, CHUNKED)) {
            for (int length = 0; length < reply.length(); length++) {
                InputStream cut = stream(reply.substring(0, length));
                assertThatThrownBy(() -> runs(cut)).isInstanceOf(EOFException.class);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{'first':'0','count':1,'stride':1}",
                "{'first':'-5','count':1,'stride':1}",
                "{'first':5.0,'count':1,'stride':1}",
                "{'first':'9223372036854775808','count':1,'stride':1}",
                "{'first':'9223372036854775807','count':2,'stride':1}",
                "{'first':'1','count':5,'stride':4611686018427387904}",
                "{'first':'1','count':2,'stride':0}",
                "{'first':'1','count':0,'stride':1}",
                "{'first':'1','count':6,'stride':1}",
                "{'first':'1','count':4294967297,'stride':1}",
                "{'first':'1','count':1}",
                "{'first':'1','first':'2','count':1,'stride':1}",
                "{'first':'1','count':2,'stride':1},{'first':'2','count':1,'stride':1}",
                "{'first':'1','count':3,'stride':1},{'first':'9','count':3,'stride':1}"
            })
    void unsoundRunsAreRefused(String runs) {
        String body = "{'runs':[" + runs + "]}";

        assertThatThrownBy(() -> ReplyParser.runs(Json.parse(body.replace('\'', '"')), 5))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void oversizedInputIsRefusedBeforeItIsRead() {
        Map.of(
                        OK + "a: " + "x".repeat(HttpReply.MAX_LINE_BYTES),
                        "a line is over",
                        OK + "a: b\r\n".repeat(HttpReply.MAX_HEADERS + 1),
                        "64 headers",
                        OK + "content-length: 999999999\r\n\r\n",
                        "body is over",
                        OK + "transfer-encoding: chunked\r\n\r\n1\r\nx\r\n1000000\r\n",
                        "body is over",
                        OK + "content-length: 1\r\ncontent-length: 2\r\n\r\n",
                        "Content-Length",
                        OK + "content-length: 99999\r\n\r\n" + "[".repeat(99_999),
                        "nests over")
                .forEach((reply, fault) -> assertThatThrownBy(() -> runs(stream(reply)))
                        .isInstanceOf(ProtocolException.class)
                        .hasMessageContaining(fault));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void mutatedReplyIsRefusedOrYieldsRisingPositiveIds(int seed) {
        Random random = new Random(seed);
        int accepted = 0;
        for (int round = 0; round < 5_000; round++) {
            String reply = mutate(random.nextBoolean() ? WHOLE : CHUNKED, random);
            List<Long> ids;
            try {
                ids = runs(stream(reply)).stream()
                        .flatMap(run -> LongStream.range(0, run.count()).mapToObj(i -> run.first() + i * run.stride()))
                        .toList();
            } catch (IOException refused) {
                continue;
            }
            assertThat(ids)
                    .as(reply)
                    .hasSizeBetween(1, 5)
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allMatch(id -> id > 0);
            accepted++;
        }
        assertThat(accepted).isBetween(25, 2_500);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatIsAcceptedAsJsonMeansTheSameToAnotherParser(int seed) throws ProtocolException {
        Random random = new Random(seed);
        for (int round = 0; round < 2_000; round++) {
            String detail = random.ints(random.nextInt(12), 0, random.nextBoolean() ? 0x80 : 0xd000)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            String valid = new JsonObject()
                    .put("detail", detail)
                    .put(
                            "more",
                            new JsonArray().add(-1.5e-9).add(true).addNull().add(new JsonObject()))
                    .encodePrettily();
            assertThat(Json.parse(valid).member("detail").text()).isEqualTo(detail);

            String mutated = mutate(valid, random);
            String read;
            try {
                read = Json.parse(mutated).member("detail").text();
            } catch (ProtocolException refused) {
                continue;
            }
            assertThat(read).as(mutated).isEqualTo(new JsonObject(mutated).getString("detail"));
        }
    }

    private static String mutate(String text, Random random) {
        String telling = "0123456789-+.eu\\\"{}[],: \r\n";
        StringBuilder mutated = new StringBuilder(text);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(mutated.length());
            char other = random.nextInt(4) > 0
                    ? telling.charAt(random.nextInt(telling.length()))
                    : (char) random.nextInt(256);
            switch (random.nextInt(4)) {
                case 0 -> mutated.insert(at, other);
                case 1 -> mutated.deleteCharAt(at);
                default -> mutated.setCharAt(at, other);
            }
        }
        return mutated.toString();
    }

    private static List<Run> runs(InputStream in) throws IOException {
        return ReplyParser.runs(Json.parse(HttpReply.read(in).body()), 5);
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(ISO_8859_1));
    }
}
