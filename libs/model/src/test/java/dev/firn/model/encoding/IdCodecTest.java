package dev.firn.model.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class IdCodecTest {
    private static final String SECRET = "0123456789abcdef";

    @ParameterizedTest
    @CsvSource({
        "Decimal, 1234, 1234",
        "Base32, 1234, 000000000016J",
        "Base32, 9223372036854775807, 7ZZZZZZZZZZZZ",
        "Base62, 3843, 000000000zz",
        "Base62, 9223372036854775807, AzL8n0Y58m7"
    })
    void writesAndReads(Format format, long raw, String text) {
        IdCodec codec = new IdCodec(new PublicForm(format, "ord_", Optional.empty()));
        assertThat(codec.encode(raw)).isEqualTo("ord_" + text);
        assertThat(codec.decode("ord_" + text)).hasValue(raw);
    }

    @ParameterizedTest
    @CsvSource({
        "Decimal, ord_",
        "Decimal, 12",
        "Decimal, ORD_12",
        "Decimal, ord_0",
        "Decimal, ord_-1",
        "Decimal, ord_+1",
        "Decimal, ord_9223372036854775808",
        "Decimal, ord_١٢",
        "Base32, ord_16J",
        "Base32, ord_8000000000000",
        "Base32, ord_00000000001UJ",
        "Base62, ord_AzL8n0Y58m8",
        "Base62, ord_00000000-zz"
    })
    void readsNothingElse(Format format, String text) {
        assertThat(new IdCodec(new PublicForm(format, "ord_", Optional.empty())).decode(text))
                .isEmpty();
    }

    @Test
    void base32ForgivesWhatPeopleType() {
        assertThat(Format.Base32.read("oOoo-0000-0I16j"))
                .isEqualTo(Format.Base32.read("000000000116J"))
                .isPresent();
    }

    @ParameterizedTest
    @EnumSource(names = {"Base32", "Base62"})
    void textSortsAsTheNumbersDo(Format format) {
        Random random = new Random(1);
        assertThat(LongStream.generate(() -> random.nextLong() >>> (1 + random.nextInt(63)))
                        .limit(5_000)
                        .sorted()
                        .mapToObj(new IdCodec(new PublicForm(format, "", Optional.empty()))::encode)
                        .toList())
                .isSorted();
    }

    @Test
    void scramblingPermutesEverySmallRange() {
        for (long size : LongStream.concat(LongStream.rangeClosed(1, 130), LongStream.of(65_535, 65_536, 65_537))
                .toArray()) {
            for (long min : List.of(1L, 1_000L, Long.MAX_VALUE - size + 1)) {
                long[] all = LongStream.rangeClosed(min, min + size - 1).toArray();
                IdCodec codec = scrambling(min, min + size - 1);
                assertThat(LongStream.of(all).map(codec::scramble).sorted().toArray())
                        .isEqualTo(all);
            }
        }
    }

    @Test
    void scramblingOfLargeRangesStaysInsideAndIsUndone() {
        Random random = new Random(1);
        for (int range = 0; range < 300; range++) {
            long max = range == 0 ? Long.MAX_VALUE : 2 + (random.nextLong() >>> (2 + random.nextInt(40)));
            long min = random.nextBoolean() ? 1 : random.nextLong(1, max);
            IdCodec codec = scrambling(min, max);
            for (long raw : LongStream.concat(LongStream.of(min, max), random.longs(50, min, max))
                    .toArray()) {
                assertThat(codec.scramble(raw)).isBetween(min, max);
                assertThat(codec.decode(codec.encode(raw))).hasValue(raw);
            }
            assertThat(codec.covers(min - 1)).isFalse();
        }
    }

    /** Bouncy Castle is an independent implementation of the standard. */
    @Test
    void scramblingIsFf1() {
        Random random = new Random(1);
        FPEFF1Engine reference = new FPEFF1Engine();
        byte[] key = HexFormat.of().parseHex(ScrambleKey.derive(SECRET, 1, 1).aesHex());
        reference.init(true, new FPEParameters(new KeyParameter(key), 2, new byte[0]));
        for (int bits = 20; bits <= 63; bits++) {
            long max = (1L << bits) - 1;
            long offset = random.nextLong(max);
            byte[] digits = new byte[bits];
            for (int i = 0; i < bits; i++) {
                digits[i] = (byte) ((offset >>> (bits - 1 - i)) & 1);
            }
            reference.processBlock(digits.clone(), 0, bits, digits, 0);
            long expected = 0;
            for (byte digit : digits) {
                expected = 2 * expected + digit;
            }
            assertThat(scrambling(1, max).scramble(1 + offset))
                    .as("%d bits", bits)
                    .isEqualTo(1 + expected);
        }
    }

    /** Public IDs are stored by users, so these never change. The digests are those of sha256sum. */
    @Test
    void theKeyAndItsFingerprintArePinned() {
        assertThat(ScrambleKey.fingerprint(SECRET)).isEqualTo("sha256:9f9f5111f7b27a78");
        assertThat(ScrambleKey.derive(SECRET, 1, 9).aesHex())
                .isEqualTo("1bca98a468554a89c1c21d458be222077fcd010417e153cc1fdfaa3255e4a9a3");
    }

    @Test
    void jsSafeIdsSurviveADoubleUpToTheLastScrambledToo() {
        Layout layout = Preset.JsSafe.layout();
        assertThat(layout.maxId()).isEqualTo((1L << 53) - 1);
        IdCodec codec = scrambling(1, layout.maxId());
        for (long raw = layout.id(layout.tickAt(layout.endMs() - 1), 0, 0); raw <= layout.maxId(); raw++) {
            assertThat((long) (double) raw).isEqualTo(raw);
            assertThat((long) Double.parseDouble(codec.encode(raw))).isEqualTo(codec.scramble(raw));
        }
    }

    private static IdCodec scrambling(long min, long max) {
        return new IdCodec(new PublicForm(Format.Decimal, "", Optional.of(ScrambleKey.derive(SECRET, min, max))));
    }
}
