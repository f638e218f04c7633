package dev.firn.model.settings;

import dev.firn.model.encoding.TextForm;

/** The settings of a generator or a pool: everything from the spec that a grant depends on. */
public sealed interface Settings permits GeneratorSettings, PoolSettings {
    Kind kind();

    CommonSettings common();

    /** How the resource's IDs are written, after any scrambling. */
    TextForm textForm();

    /** The highest raw ID that the resource can issue. */
    long maxId();

    /** The ID, or for a generator the time, beyond which these settings alone put every grant. */
    long floor();
}
