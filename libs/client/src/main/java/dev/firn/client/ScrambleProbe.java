package dev.firn.client;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
            List<IdCodec> fitting = new ArrayList<>();
            for (Format format : Format.values()) {
                fitting.add(new IdCodec(new PublicForm(format, "", Optional.empty())));
            }
            for (long id = 1; id <= LAST_ID && !fitting.isEmpty(); id++) {
                long raw = id;
                String spelled = raw == 1 ? first : encode.apply(raw);
                fitting.removeIf(bare -> !spelled.equals(prefixOf(first, bare) + bare.encode(raw)));
            }
            return fitting.isEmpty();
        } catch (FirnRefusedException refused) {
            if (refused.reason().equals("BadRequest")) {
                return true;
            }
            throw refused;
        }
    }

    /** The prefix that the resource has, if this is its unscrambled ID 1 in the format of a codec that has none. */
    private static String prefixOf(String first, IdCodec bare) {
        return first.substring(0, Math.max(0, first.length() - bare.encode(1).length()));
    }
}
