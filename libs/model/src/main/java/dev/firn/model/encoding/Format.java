package dev.firn.model.encoding;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * The digits in which a number is written. Base32 and Base62 have a fixed width, so that their text sorts as the numbers do.
 *
 * <p>A constant's name is what users write in {@code spec.encoding.format}. Ledgers, grants and checkpoints hold that
 * name too, so it never changes.
 */
public enum Format {
    Decimal("0123456789", 19),
    /** Crockford's alphabet, which leaves out I, L, O and U. */
    Base32("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 13),
    Base62("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 11);

    /** The most characters that any number takes in any format. */
    public static final int MAX_CHARS = 19;

    private final String digits;
    private final int fullWidth;

    Format(String digits, int fullWidth) {
        this.digits = digits;
        this.fullWidth = fullWidth;
    }

    /** The digits that the highest long takes. */
    public int fullWidth() {
        return fullWidth;
    }

    /** The highest long that has at most this many digits. */
    public long highest(int width) {
        return width >= fullWidth
                ? Long.MAX_VALUE
                : BigInteger.valueOf(digits.length()).pow(width).longValueExact() - 1;
    }

    /** The fewest digits that hold the number. */
    public int widthOf(long number) {
        int width = 1;
        for (long rest = dropDigit(number); rest > 0; rest = dropDigit(rest)) {
            width++;
        }
        return width;
    }

    /** Reads a number, or returns empty for other text. Base32 forgives case, hyphens, and I, L and O for 1 and 0. */
    public OptionalLong read(String text) {
        String clean = normalize(text);
        long number = 0;
        for (int i = 0; i < clean.length(); i++) {
            int digit = digits.indexOf(clean.charAt(i));
            if (digit < 0 || number > (Long.MAX_VALUE - digit) / digits.length()) {
                return OptionalLong.empty();
            }
            number = number * digits.length() + digit;
        }
        return clean.isEmpty() ? OptionalLong.empty() : OptionalLong.of(number);
    }

    String normalize(String text) {
        return this == Base32
                ? text.toUpperCase(Locale.ROOT)
                        .replace("-", "")
                        .replace('I', '1')
                        .replace('L', '1')
                        .replace('O', '0')
                : text;
    }

    /** The digits in ASCII, by their value. */
    byte[] alphabet() {
        return digits.getBytes(US_ASCII);
    }

    /** Divides by the base. Decimal has its own branch, since dividing by a constant is several times as fast. */
    long dropDigit(long number) {
        return this == Decimal ? number / 10 : number / digits.length();
    }
}
