package dev.firn.sidecar.redis;

import static dev.firn.sidecar.testing.RedisCaller.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandBufferTest {
    private static final String ALPHABET = "*$\r\n\r\n0123-a\0\377";

    /** The commands before the end of the text, or before a fault in it. */
    private record Outcome(List<List<String>> commands, boolean refused) {}

    private final Random random = new Random(20_260_101);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "P",
                "\r\n",
                "*0\r\n",
                "*-1\r\n",
                "*\r\n",
                "*1\n",
                "*17",
                "*4294967297\r\n",
                "*1\r\n:1\r\n",
                "*1\r\n*1\r\n",
                "*1\r\n$-1\r\n",
                "*1\r\n$2049",
                "*1\r\n$1\r\nab",
                "*1\r\n$1\r\na\rb"
            })
    void refusesAFaultWithoutWaitingForMore(String text) throws IOException {
        assertThat(parse(text, () -> 1)).isEqualTo(new Outcome(List.of(), true));
    }

    @Test
    void takesACommandUpToItsLimitsAndNoFurther() throws IOException {
        String longest = encode("x".repeat(2_035));
        assertThat(longest).hasSize(CommandBuffer.BYTES);

        assertThat(parse(encode("a" + " a".repeat(15)) + longest + longest, () -> 999).commands)
                .map(List::size)
                .containsExactly(16, 1, 1);
        assertThat(parse(encode("x".repeat(2_036)), () -> 999).refused).isTrue();
        assertThat(parse("*" + "0".repeat(3_000), () -> 999).refused).isTrue();
    }

    @Test
    void readsAnyWordsHoweverTheyAreSplit() throws IOException {
        for (int round = 0; round < 2_000; round++) {
            List<List<String>> commands = randomCommands(1 + random.nextInt(100));

            assertThat(parse(write(commands), () -> 1 + random.nextInt(300))).isEqualTo(new Outcome(commands, false));
        }
    }

    @Test
    void readsFromDamagedInputOnlyCommandsThatAreInIt() throws IOException {
        int refused = 0;
        for (int round = 0; round < 30_000; round++) {
            StringBuilder damaged = new StringBuilder(write(randomCommands(3)));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(damaged.length());
                damaged.replace(at, at + random.nextInt(2), randomWord(random.nextInt(2)));
            }
            String text = damaged.toString();

            Outcome outcome = parse(text, () -> 1 + random.nextInt(20));

            assertThat(outcome).isEqualTo(parse(text, () -> CommandBuffer.BYTES));
            assertThat(withoutZeros(text)).startsWith(withoutZeros(write(outcome.commands)));
            refused += outcome.refused ? 1 : 0;
        }
        assertThat(refused).isBetween(5_000, 25_000);
    }

    /** A length may have leading zeros. */
    private static String withoutZeros(String text) {
        return text.replace("0", "");
    }

    private List<List<String>> randomCommands(int count) {
        return Stream.generate(() -> Stream.generate(() -> randomWord(random.nextInt(12)))
                        .limit(1 + random.nextInt(3))
                        .toList())
                .limit(count)
                .toList();
    }

    private String randomWord(int length) {
        return random.ints(length, 0, ALPHABET.length())
                .mapToObj(index -> ALPHABET.substring(index, index + 1))
                .collect(Collectors.joining());
    }

    private static String write(List<List<String>> commands) {
        StringBuilder text = new StringBuilder();
        for (List<String> words : commands) {
            text.append("*" + words.size() + "\r\n");
            words.forEach(word -> text.append("$" + word.length() + "\r\n" + word + "\r\n"));
        }
        return text.toString();
    }

    private static Outcome parse(String text, IntSupplier readSizes) throws IOException {
        CommandBuffer buffer = new CommandBuffer();
        ReadableByteChannel channel = trickle(ByteBuffer.wrap(text.getBytes(ISO_8859_1)), readSizes);
        List<List<String>> commands = new ArrayList<>();
        try {
            while (buffer.readFrom(channel)) {
                for (Command next = buffer.peek(); next != null; next = buffer.peek()) {
                    commands.add(IntStream.range(0, next.size())
                            .mapToObj(next::bytes)
                            .map(bytes -> new String(bytes, ISO_8859_1))
                            .toList());
                    assertThat(buffer.repeatsOf(next, 1)).isOne();
                    buffer.skip(next, 1);
                }
            }
            return new Outcome(commands, false);
        } catch (ProtocolException refused) {
            return new Outcome(commands, true);
        }
    }

    private static ReadableByteChannel trickle(ByteBuffer source, IntSupplier readSizes) {
        return new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) {
                assertThat(into.hasRemaining()).isTrue();
                int size = Math.min(readSizes.getAsInt(), Math.min(source.remaining(), into.remaining()));
                into.put(source.slice(source.position(), size));
                source.position(source.position() + size);
                return size == 0 ? -1 : size;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}
