package dev.firn.model.encoding;

import java.util.Locale;
import java.util.OptionalLong;

/**
 * How a number is written as text. Base32 and Base62 have a fixed width, so that their text sorts as the numbers do.
 *
 * <p>A constant's name is what users write in {@code spec.encoding.format}. Ledgers, grants and checkpoints hold that
 * name too, so it never changes.
 */
public enum Format {
    Decimal("0123456789", 0),
    /** Crockford's alphabet, which leaves out I, L, O and U. */
    Base32("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 13),
    Base62("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 11);

    /** The most characters that any number takes in any format. Reply buffers are sized by it. */
    public static final int MAX_CHARS = 19;

    private final String digits;
    private final int width;

    Format(String digits, int width) {
        this.digits = digits;
        this.width = width;
    }

    public String write(long number) {
        if (this == Decimal) {
            return Long.toString(number);
        }
        char[] text = new char[width];
        long rest = number;
        for (int i = width - 1; i >= 0; i--) {
            text[i] = digits.charAt((int) (rest % digits.length()));
            rest /= digits.length();
        }
        return new String(text);
    }

    /** Reads a number, or returns empty for other text. Base32 forgives case, hyphens, and I, L and O for 1 and 0. */
    public OptionalLong read(String text) {
        String clean = this == Base32
                ? text.toUpperCase(Locale.ROOT)
                        .replace("-", "")
                        .replaceAll("[IL]", "1")
                        .replace('O', '0')
                : text;
        if (clean.isEmpty() || (width > 0 && clean.length() != width)) {
            return OptionalLong.empty();
        }
        long number = 0;
        for (int i = 0; i < clean.length(); i++) {
            int digit = digits.indexOf(clean.charAt(i));
            if (digit < 0 || number > (Long.MAX_VALUE - digit) / digits.length()) {
                return OptionalLong.empty();
            }
            number = number * digits.length() + digit;
        }
        return OptionalLong.of(number);
    }
}
