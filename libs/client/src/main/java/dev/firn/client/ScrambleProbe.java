package dev.firn.client;

import dev.firn.model.encoding.Format;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Detects a scrambled resource by having the sidecar encode the IDs 1 to 9. A sidecar of release 0.1.0 serves such a
 * resource's raw IDs without refusing, and has no {@code /form} to ask. Its pod keeps running after an upgrade, and the
 * raw IDs could collide with scrambled ones.
 *
 * <p>Unscrambled, those IDs are one prefix followed by what some {@link Format} writes. A scrambled resource lacks some
 * of them or spells them differently. The probe misses it only with a chance under 1 in 10^10, or if the key happens to
 * move no ID.
 */
final class ScrambleProbe {
    private static final int LAST_ID = 9;

    private ScrambleProbe() {}

    /** Runs the probe. {@code encode} returns a raw ID's public form, or throws as {@link Firn#encode} does. */
    static boolean isScrambled(LongFunction<String> encode) {
        try {
            List<String> spelled =
                    LongStream.rangeClosed(1, LAST_ID).mapToObj(encode).toList();
            return Stream.of(Format.values()).noneMatch(format -> isUnscrambled(spelled, format));
        } catch (FirnRefusedException refused) {
            if (refused.reason().equals("BadRequest")) {
                return true;
            }
            throw refused;
        }
    }

    private static boolean isUnscrambled(List<String> spelled, Format format) {
        String first = spelled.get(0);
        String prefix =
                first.substring(0, Math.max(0, first.length() - format.write(1).length()));
        return LongStream.rangeClosed(1, LAST_ID)
                .mapToObj(id -> prefix + format.write(id))
                .toList()
                .equals(spelled);
    }
}
