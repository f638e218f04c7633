package dev.firn.model.encoding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers in a {@link TextForm}, and reads them back. A dated pool's raw ID is the digits of its date and of its number, so
 * every form only puts the digits of one number at fixed places in a text. Thread-safe.
 */
final class TextCodec {
    private static final int BLOCK_DIGITS = 3;
    private static final int BLOCK_IDS = 1_000;
    private static final String[] LAST_DIGITS = IntStream.range(BLOCK_IDS, 2 * BLOCK_IDS)
            .mapToObj(number -> Integer.toString(number).substring(1))
            .toArray(String[]::new);

    private final Format format;
    private final byte[] alphabet;
    private final String head;
    private final String tail;
    private final @Nullable CheckCharacter check;
    private final int dateDigits;
    private final long highest;

    /** What a dated ID is divided by to give its date. */
    private final long dateDivisor;

    /** The one arrangement of a fixed width, or one for each count of digits from 1. */
    private final Arrangement[] arrangements;

    private final boolean writesInBlocks;

    /** Threads race for this without harm, since a block is immutable and any block is right for its own numbers. */
    private Block lastBlock = new Block(-BLOCK_IDS, "", "");

    /** A thousand padded decimal numbers, which differ only in their last digits. IDs mostly follow each other, so most share one. */
    private record Block(long first, String before, String after) {}

    /**
     * Where the digits of a number go.
     *
     * @param blank the text, with any characters in those places
     * @param places of the digits, from the least significant
     * @param placesFromRight the same places, in the order that the check character takes them
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and lists would slow every ID down.
    private record Arrangement(byte[] blank, int[] places, int[] placesFromRight) {}

    TextCodec(TextForm form) {
        format = form.format();
        alphabet = format.alphabet();
        head = form.template().head();
        tail = form.template().tail();
        check = form.checkCharacter() ? CheckCharacter.of(format) : null;
        dateDigits = form.template().dateDigits();
        int width = form.width() == TextForm.NO_WIDTH ? format.fullWidth() : form.width();
        highest = format.highest(dateDigits + width);
        dateDivisor = dateDigits == 0 ? 1 : format.highest(width) + 1;
        arrangements = IntStream.rangeClosed(
                        form.width() == TextForm.NO_WIDTH && format == Format.Decimal ? 1 : width, width)
                .mapToObj(digits -> arrange(form, digits))
                .toArray(Arrangement[]::new);
        writesInBlocks = format == Format.Decimal && check == null && form.width() >= BLOCK_DIGITS;
    }

    /** Whether the number fits the width and, in a dated template, has a real date and a number from 1. */
    boolean covers(long number) {
        return number > 0 && number <= highest && (dateDigits == 0 || isDated(number));
    }

    String write(long number) {
        if (number < 0 || number > highest) {
            throw new IllegalArgumentException(number + " does not fit the width");
        }
        if (!writesInBlocks) {
            return writeEachDigit(number);
        }
        Block block = lastBlock;
        if (number < block.first || number - BLOCK_IDS >= block.first) {
            String text = writeEachDigit(number);
            int end = arrangements[0].places[0] + 1;
            lastBlock =
                    new Block(number - number % BLOCK_IDS, text.substring(0, end - BLOCK_DIGITS), text.substring(end));
            return text;
        }
        return block.before.concat(LAST_DIGITS[(int) (number - block.first)]).concat(block.after);
    }

    private String writeEachDigit(long number) {
        Arrangement arrangement = arrangements[arrangements.length == 1 ? 0 : format.widthOf(number) - 1];
        byte[] text = arrangement.blank.clone();
        long rest = number;
        for (int place : arrangement.places) {
            long higher = format.dropDigit(rest);
            int digit = (int) (rest - higher * alphabet.length);
            text[place] = check == null ? alphabet[digit] : (byte) digit;
            rest = higher;
        }
        if (check != null) {
            text[arrangement.placesFromRight[0] + 1] = alphabet[check.valueFor(text, arrangement.placesFromRight)];
            for (int place : arrangement.places) {
                text[place] = alphabet[text[place]];
            }
        }
        return new String(text, ISO_8859_1);
    }

    /** Returns the number that is written so, or empty if there is none. */
    OptionalLong read(String text) {
        int checkChars = check == null ? 0 : 1;
        if (text.length() <= head.length() + tail.length() || !text.startsWith(head) || !text.endsWith(tail)) {
            return OptionalLong.empty();
        }
        String middle = format.normalize(text.substring(head.length(), text.length() - tail.length()));
        OptionalLong number = format.read(
                dateDigits == 0 ? middle.substring(0, Math.max(0, middle.length() - checkChars)) : datedDigits(text));
        if (number.isEmpty() || !covers(number.getAsLong())) {
            return OptionalLong.empty();
        }
        // A bare decimal number may have zeros before it. Any other text must be just what is written for its number.
        boolean isBare = arrangements.length > 1 && check == null;
        return isBare || write(number.getAsLong()).equals(head + middle + tail) ? number : OptionalLong.empty();
    }

    /** Gathers the digits of a dated ID in the order of its raw ID, or none if the text has another length. */
    private String datedDigits(String text) {
        StringBuilder digits = new StringBuilder();
        if (text.length() == arrangements[0].blank.length) {
            for (int place : arrangements[0].places) {
                digits.append(text.charAt(place));
            }
        }
        return digits.reverse().toString();
    }

    private boolean isDated(long number) {
        int date = (int) (number / dateDivisor);
        int day = dateDigits == 8 ? date % 100 : 1;
        int yearAndMonth = dateDigits == 8 ? date / 100 : dateDigits == 6 ? date : date * 100 + 1;
        int month = yearAndMonth % 100;
        return number > date * dateDivisor
                && yearAndMonth >= 1970_01
                && month >= 1
                && month <= 12
                && YearMonth.of(yearAndMonth / 100, month).isValidDay(day);
    }

    /** Each placeholder first becomes a run of its own mark, which is a control character and so is in no template. */
    private static Arrangement arrange(TextForm form, int width) {
        List<String> fields = new ArrayList<>(Template.DATE_FIELDS);
        fields.add(Template.NUMBER);
        String marked = form.template().text();
        for (int mark = 0; mark < fields.size(); mark++) {
            String field = fields.get(mark);
            int digits = field.equals(Template.NUMBER) ? width : Template.digitsOf(field);
            marked = marked.replace(field, Character.toString(mark).repeat(digits));
        }
        int afterDigits = marked.length() - form.template().tail().length();
        byte[] blank = new StringBuilder(marked)
                .insert(afterDigits, form.checkCharacter() ? "0" : "")
                .toString()
                .getBytes(ISO_8859_1);
        int[] fromRight = IntStream.iterate(afterDigits - 1, place -> place >= 0, place -> place - 1)
                .filter(place -> blank[place] < fields.size())
                .toArray();
        int[] places = IntStream.of(fromRight)
                .boxed()
                .sorted(Comparator.comparingInt(place -> -blank[place]))
                .mapToInt(Integer::intValue)
                .toArray();
        return new Arrangement(blank, places, fromRight);
    }
}
