package dev.firn.model.encoding;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.firn.model.settings.Period;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TextFormTest {
    private static final String LITERALS = "-_./01OIaZ";
    private static final String TYPED = new String(Format.Base62.alphabet(), US_ASCII) + "-_./";

    private record Sample(IdCodec codec, long raw) {}

    /** The check characters of Decimal are those that any library for Verhoeff's scheme gives. The others pin a stored format. */
    @ParameterizedTest
    @CsvSource({
        "Decimal, WEB{number}, 5, false, 1, WEB00001",
        "Decimal, ORD-{yyyy}{MM}{dd}-{number}, 6, false, 20270101000123, ORD-20270101-000123",
        "Decimal, {number}/{MM}.{yyyy}x, 2, false, 20271207, 07/12.2027x",
        "Decimal, {number}, 0, true, 236, 2363",
        "Decimal, A{number}-B, 0, true, 12345, A123451-B",
        "Base32, {number}, 2, true, 33, 116",
        "Base32, {number}, 1, true, 16, G5",
        "Base62, {number}, 2, true, 155, 2Vy"
    })
    void writesAndReads(Format format, String template, int width, boolean check, long raw, String text) {
        IdCodec codec = codec(new TextForm(format, new Template(template), width, check));
        assertThat(codec.encode(raw)).isEqualTo(text);
        assertThat(codec.decode(text)).hasValue(raw);
    }

    @Test
    void everyFormDecodesBackToItsRawIdAndSurvivesItsFields() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            Sample sample = sample(random, random.nextBoolean());
            TextForm form = sample.codec.form().text();
            String text = sample.codec.encode(sample.raw);

            assertThat(sample.codec.decode(text)).as("%s in %s", text, form).hasValue(sample.raw);
            assertThat(text.length()).isLessThanOrEqualTo(TextForm.MAX_CHARS);
            assertThat(TextForm.read(form.fields())).isEqualTo(form);
        }
    }

    @Test
    void anIdIsWrittenAlikeWhateverCameBeforeIt() {
        Random random = new Random(3);
        for (int i = 0; i < 300; i++) {
            Sample sample = sample(random, false);
            for (long step : List.of(0L, 1L, -1L, 999L, 1_000L, -1_000L, random.nextLong(-2_000, 2_000))) {
                long raw = sample.raw + step;
                if (sample.codec.covers(raw)) {
                    assertThat(sample.codec.encode(raw)).isEqualTo(new IdCodec(sample.codec.form()).encode(raw));
                }
            }
        }
    }

    @Test
    void everyMistypeAndEverySwapIsRejected() {
        Random random = new Random(2);
        for (int i = 0; i < 200; i++) {
            Sample sample = sample(random, true);
            String text = sample.codec.encode(sample.raw);
            List<String> accepted = slips(text).stream()
                    .filter(slip -> sample.codec.decode(slip).isPresent() && !isOtherSpelling(sample, slip, text))
                    .toList();
            assertThat(accepted).as("%s in %s", text, sample.codec.form()).isEmpty();
        }
    }

    /** A swap is caught by the two digits alone, wherever they are, so trying all pairs proves the scheme. */
    @ParameterizedTest
    @EnumSource
    void everyPairOfDigitsIsToldFromItsSwap(Format format) {
        IdCodec codec = codec(new TextForm(format, Template.prefixed(""), 2, true));
        for (long raw = 1; raw <= format.highest(2); raw++) {
            String text = codec.encode(raw);
            for (String swapped : List.of(swap(text, 0), swap(text, 1))) {
                assertThat(codec.decode(swapped))
                        .isEqualTo(swapped.equals(text) ? OptionalLong.of(raw) : OptionalLong.empty());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anIdNeverGrowsWiderThanItsWidth(Format format) {
        for (int width = 1; width < format.fullWidth(); width++) {
            IdCodec codec = codec(new TextForm(format, Template.prefixed(""), width, false));
            long highest = format.highest(width);
            assertThat(List.of(codec.encode(1).length(), codec.encode(highest).length()))
                    .containsOnly(width);
            assertThat(codec.covers(highest + 1)).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> codec.encode(highest + 1));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "20270229-01",
        "20271301-01",
        "20270100-01",
        "20270101-00",
        "19691231-01",
        "20270101-1",
        "20270101_01",
        "2"
    })
    void aDatedIdNeedsARealDateAndANumber(String text) {
        IdCodec codec = codec(new TextForm(Format.Decimal, new Template("{yyyy}{MM}{dd}-{number}"), 2, false));
        assertThat(codec.decode("20280229-01")).hasValue(2028022901);
        assertThat(codec.decode(text)).isEmpty();
    }

    @Test
    void onlyAFormThatAnOlderReaderCanWriteHasTheFieldsThatItReads() {
        assertThat(TextForm.prefixed(Format.Base32, "o_").fields())
                .isEqualTo(Map.of("format", "Base32", "prefix", "o_"));
        for (TextForm newer : List.of(
                new TextForm(Format.Decimal, Template.prefixed("o_"), 5, false),
                new TextForm(Format.Decimal, Template.prefixed("o_"), 0, true),
                new TextForm(Format.Decimal, Template.prefixed("o/"), 0, false),
                new TextForm(Format.Decimal, new Template("{number}o"), 0, false))) {
            assertThat(newer.fields()).doesNotContainKey("format");
        }
    }

    /** Base32 takes a for A and O for 0, which are no mistakes. */
    private static boolean isOtherSpelling(Sample sample, String slip, String text) {
        Format format = sample.codec.form().text().format();
        return format.normalize(slip).equals(format.normalize(text))
                && sample.codec.decode(slip).equals(OptionalLong.of(sample.raw));
    }

    private static List<String> slips(String text) {
        List<String> slips = new ArrayList<>();
        for (int at = 0; at < text.length(); at++) {
            for (int typed = 0; typed < TYPED.length(); typed++) {
                slips.add(text.substring(0, at) + TYPED.charAt(typed) + text.substring(at + 1));
            }
            if (at > 0) {
                slips.add(swap(text, at - 1));
            }
        }
        return slips;
    }

    private static String swap(String text, int at) {
        return text.substring(0, at) + text.charAt(at + 1) + text.charAt(at) + text.substring(at + 2);
    }

    private static Sample sample(Random random, boolean check) {
        if (random.nextInt(3) == 0) {
            int dateFields = random.nextInt(1, 4);
            Period.Unit unit = List.of(Period.Unit.Year, Period.Unit.Month, Period.Unit.Day)
                    .get(dateFields - 1);
            Period period = new Period(unit, ZoneOffset.UTC, random.nextInt(1, 19 - unit.keyDigits()));
            return new Sample(
                    codec(new TextForm(Format.Decimal, template(random, dateFields), period.digits(), check)),
                    period.id(
                            period.keyOf(LocalDate.ofEpochDay(random.nextInt(2_900_000))),
                            upTo(period.capacity(), random)));
        }
        Format format = List.of(Format.values()).get(random.nextInt(Format.values().length));
        int width = random.nextInt(4) == 0 ? TextForm.NO_WIDTH : random.nextInt(1, format.fullWidth() + 1);
        long highest = width == TextForm.NO_WIDTH ? Long.MAX_VALUE : format.highest(width);
        Optional<ScrambleKey> key =
                Optional.of(ScrambleKey.derive("key", 1, highest)).filter(it -> random.nextInt(4) == 0);
        return new Sample(
                new IdCodec(new PublicForm(new TextForm(format, template(random, 0), width, check), key)),
                upTo(highest, random));
    }

    /** Picks numbers of every length, and the two at the ends. */
    private static long upTo(long highest, Random random) {
        return random.nextInt(10) == 0
                ? highest
                : Math.max(
                        1, random.nextLong(highest) >> random.nextInt(Long.SIZE - Long.numberOfLeadingZeros(highest)));
    }

    private static Template template(Random random, int dateFields) {
        List<String> parts = new ArrayList<>(Template.DATE_FIELDS.subList(0, dateFields));
        parts.add(Template.NUMBER);
        random.ints(random.nextInt(8), 0, LITERALS.length()).forEach(at -> parts.add(LITERALS.substring(at, at + 1)));
        Collections.shuffle(parts, random);
        return new Template(String.join("", parts));
    }

    private static IdCodec codec(TextForm form) {
        return new IdCodec(new PublicForm(form, Optional.empty()));
    }
}
