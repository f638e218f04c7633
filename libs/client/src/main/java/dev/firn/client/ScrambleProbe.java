package dev.firn.client;

import java.util.function.LongFunction;

/**
 * Tells whether a resource is scrambled, since not every sidecar refuses to serve such a resource's raw IDs.
 *
 * <p>In every format, the public forms of 1 to 9 are one stem followed by that digit. A scrambled resource lacks some
 * of those IDs or spells them otherwise, but for a chance under 1 in 10^10, or a key that happens to move no ID.
 */
final class ScrambleProbe {
    private static final int LAST_DIGIT = 9;

    private ScrambleProbe() {}

    /** {@code encode} gives a raw ID's public form, or throws as {@link Firn#encode} does. */
    static boolean isScrambled(LongFunction<String> encode) {
        try {
            String one = encode.apply(1);
            if (!one.endsWith("1")) {
                return true;
            }
            String stem = one.substring(0, one.length() - 1);
            for (int digit = 2; digit <= LAST_DIGIT; digit++) {
                if (!encode.apply(digit).equals(stem + digit)) {
                    return true;
                }
            }
            return false;
        } catch (FirnRefusedException refused) {
            if (refused.reason().equals("BadRequest")) {
                return true;
            }
            throw refused;
        }
    }
}
