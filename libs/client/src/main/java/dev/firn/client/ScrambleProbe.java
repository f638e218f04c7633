package dev.firn.client;

import dev.firn.model.encoding.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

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
            String first = encode.apply(1);
            List<Format> fitting = new ArrayList<>(List.of(Format.values()));
            for (long id = 1; id <= LAST_ID && !fitting.isEmpty(); id++) {
                long raw = id;
                String spelled = raw == 1 ? first : encode.apply(raw);
                fitting.removeIf(format -> !spelled.equals(prefixOf(first, format) + format.write(raw)));
            }
            return fitting.isEmpty();
        } catch (FirnRefusedException refused) {
            if (refused.reason().equals("BadRequest")) {
                return true;
            }
            throw refused;
        }
    }

    /** The prefix that the resource has, if this is its unscrambled ID 1 in this format. */
    private static String prefixOf(String first, Format format) {
        return first.substring(0, Math.max(0, first.length() - format.write(1).length()));
    }
}
