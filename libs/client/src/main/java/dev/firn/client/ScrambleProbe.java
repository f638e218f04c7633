package dev.firn.client;

import java.util.function.LongFunction;

/**
 * Detects a scrambled resource by having the sidecar encode the IDs 1 to 9. A sidecar of release 0.1.0 serves such a
 * resource's raw IDs without refusing, and has no {@code /form} to ask. Its pod keeps running after an upgrade, and the
 * raw IDs could collide with scrambled ones.
 *
 * <p>In every format, the public forms of 1 to 9 are one stem followed by that digit. A scrambled resource lacks some
 * of those IDs or spells them differently. The probe misses it only with a chance under 1 in 10^10, or if the key
 * happens to move no ID.
 */
final class ScrambleProbe {
    private static final int LAST_DIGIT = 9;

    private ScrambleProbe() {}

    /** Runs the probe. {@code encode} returns a raw ID's public form, or throws as {@link Firn#encode} does. */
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
