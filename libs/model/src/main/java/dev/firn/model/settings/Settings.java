package dev.firn.model.settings;

import dev.firn.model.encoding.TextForm;
import java.util.Optional;

/** The settings of a generator or a pool: everything from the spec that a grant depends on. */
public sealed interface Settings permits GeneratorSettings, PoolSettings {
    Kind kind();

    CommonSettings common();

    /** How the resource's IDs are written, after any scrambling. */
    TextForm textForm();

    /** The period of a dated pool. */
    default Optional<Period> period() {
        return Optional.empty();
    }

    /** Whether the number has the shape of one of the resource's raw IDs. It need not have been issued. */
    default boolean isId(long number) {
        return number > 0
                && number <= maxId()
                && period().map(it -> it.isId(number)).orElse(true);
    }

    /** The highest raw ID that the resource can issue. */
    long maxId();

    /** The ID, or for a generator the time, beyond which these settings alone put every grant. */
    long floor();
}
