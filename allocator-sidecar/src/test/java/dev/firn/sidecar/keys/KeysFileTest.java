package dev.firn.sidecar.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysFileTest {
    private static final String SECRET = "0123456789012345678";
    private static final String GOOD = """
            billing:
              secrets: [%s, "with:punctuation#and*more"]
              names: [orders, 订单, 007]
              limits: {idsPerSecond: 5}
            anonymous:
              names: ["*"]
            """.formatted(SECRET);

    @Test
    void takesEveryValueAsItWasWritten() {
        assertThat(parse(GOOD.getBytes(UTF_8)))
                .containsExactly(
                        new Key(
                                "billing",
                                Set.of(SecretDigest.of(SECRET), SecretDigest.of("with:punctuation#and*more")),
                                Set.of("orders", "订单", "007"),
                                new Key.Limits(5, 1_024, 512, 8)),
                        Key.openToAll());
        assertThat(parse("{}".getBytes(UTF_8))).isEmpty();
    }

    @Test
    void readsAFileAsWindowsSavesIt() {
        String saved = "\uFEFF" + GOOD.replace("\n", "\r\n");

        assertThat(List.of(parse(saved.getBytes(UTF_8)), parse(saved.getBytes(StandardCharsets.UTF_16LE))))
                .containsOnly(parse(GOOD.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                            | is empty
            SECRET                                                        | write each key as
            a: SECRET                                                     | use only the fields secrets, names, limits
            a: {SECRET: x}                                                | use only the fields
            a: {secrets: SECRET, names: [x]}                              | a list of one or more secrets
            a: {names: [x]}                                               | a list of one or more secrets
            a: {secrets: [SECRET], names: []}                             | a list of one or more names
            a: {secrets: [SECRET], names: [*]}                            | in quotes
            a: {secrets: [SECRET x], names: [x]}                          | 16 to 256
            a: {secrets: [SECRET, SECRET], names: [x]}                    | listed twice
            a: {secrets: [SECRET], names: [x], names: [y]}                | each once
            a: {secrets: [SECRET], names: [x], limits: {connections: 0}}  | give connections a whole number
            a: {secrets: [SECRET], names: [x], limits: {rate: 1}}         | idsPerSecond, connections
            a b: {secrets: [SECRET], names: [x]}                          | give a key a name
            anonymous: {secrets: [SECRET], names: [x]}                    | remove its secrets
            {anonymous: {names: [x]}, anonymous: {names: [y]}}            | another key has this name
            """)
    void saysWhereAFileIsWrongAndHowToMendIt(String yaml, String remedy) {
        assertThatThrownBy(() -> parse(yaml.replace("SECRET", SECRET).getBytes(UTF_8)))
                .hasMessageStartingWith("keys.yaml")
                .hasMessageContaining(remedy)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void noDamageMakesItQuoteASecretOrFailInAnotherWay() {
        Random random = new Random(1);
        String damage = "\n :,[]{}*&!\"'#-?|>%@\t\0\\";
        int refused = 0;
        for (int trial = 0; trial < 3_000; trial++) {
            StringBuilder text = new StringBuilder(GOOD);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                text.setCharAt(random.nextInt(text.length()), damage.charAt(random.nextInt(damage.length())));
            }
            try {
                parse(text.toString().getBytes(UTF_8));
            } catch (IllegalArgumentException bad) {
                refused++;
                assertThat(bad).hasNoCause().hasMessageStartingWith("keys.yaml").hasMessageNotContaining("34567");
            }
        }
        assertThat(refused).isGreaterThan(1_000);
    }

    private static List<Key> parse(byte[] content) {
        return KeysFile.parse(Map.of(Path.of("keys.yaml"), content));
    }
}
