package dev.firn.client;

/**
 * Says whether {@link Ids#nextLong} refuses a scrambled resource or returns its raw IDs. The client has no key, so it
 * cannot scramble IDs itself.
 */
enum ScramblePolicy {
    REFUSE,
    DRAW_RAW;

    static FirnRefusedException refusal(String name) {
        return new FirnRefusedException(new Problem(
                "BadRequest",
                "%s has spec.encoding.scramble, and nextLong gives raw IDs, which collide with scrambled ones in one column. Draw by nextString, or ask for raw IDs by name with rawIds."
                        .formatted(name)));
    }
}
