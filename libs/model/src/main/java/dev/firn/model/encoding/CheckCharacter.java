package dev.firn.model.encoding;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/**
 * Verhoeff's check scheme. Digits are elements of a group. The digit that is i places before the check character is permuted i
 * times, and the check character makes the product of them all, from the right, the identity.
 *
 * <p>A product changes with any one factor, which catches a wrong digit. Each permutation p has x·p(y) ≠ y·p(x) for all x ≠ y,
 * which catches a swap of neighbours. Issued IDs depend on these groups and permutations, so they never change.
 */
final class CheckCharacter {
    private static final String VERHOEFF_PERMUTATION = "1576283094";

    /** The polynomial x^5 + x^2 + 1, which defines the field of 32 elements. */
    private static final int FIELD_POLYNOMIAL = 0b100101;

    private static final CheckCharacter DECIMAL =
            new CheckCharacter(10, dihedral(5), digit -> VERHOEFF_PERMUTATION.charAt(digit) - '0');
    private static final CheckCharacter BASE32 =
            new CheckCharacter(32, (a, b) -> a ^ b, digit -> digit < 16 ? digit << 1 : (digit << 1) ^ FIELD_POLYNOMIAL);
    private static final CheckCharacter BASE62 =
            new CheckCharacter(62, dihedral(31), digit -> digit < 31 ? (32 - digit) % 31 : digit);

    private final byte[][] products;
    private final byte[] inverses;

    /** What a digit becomes, by its distance from the check character less one. */
    private final byte[][] permuted;

    private CheckCharacter(int base, IntBinaryOperator product, IntUnaryOperator permutation) {
        products = new byte[base][base];
        inverses = new byte[base];
        permuted = new byte[Format.MAX_CHARS][base];
        for (int a = 0; a < base; a++) {
            for (int b = 0; b < base; b++) {
                products[a][b] = (byte) product.applyAsInt(a, b);
                if (products[a][b] == 0) {
                    inverses[a] = (byte) b;
                }
            }
            for (int i = 0; i < permuted.length; i++) {
                permuted[i][a] = (byte) permutation.applyAsInt(i == 0 ? a : permuted[i - 1][a]);
            }
        }
    }

    static CheckCharacter of(Format format) {
        return switch (format) {
            case Decimal -> DECIMAL;
            case Base32 -> BASE32;
            case Base62 -> BASE62;
        };
    }

    /** Returns the check character's value for the digits at these places, which are given from the right. */
    int valueFor(byte[] digitValues, int[] places) {
        int product = 0;
        for (int i = 0; i < places.length; i++) {
            product = products[product][permuted[i][digitValues[places[i]]]];
        }
        return inverses[product];
    }

    /** The symmetries of a polygon. The values below {@code sides} are its rotations, and the rest its reflections. */
    private static IntBinaryOperator dihedral(int sides) {
        return (a, b) -> Math.floorMod(a < sides ? a + b : a - b, sides) + ((a < sides) == (b < sides) ? 0 : sides);
    }
}
