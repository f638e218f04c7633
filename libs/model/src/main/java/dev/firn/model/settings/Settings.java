package dev.firn.model.settings;

/** Every input to a grant. */
public sealed interface Settings permits GeneratorSettings, PoolSettings {
    Kind kind();

    CommonSettings common();

    /** No raw ID is higher. */
    long maxId();

    /** The ID, or for a generator the time, that these settings alone put every grant beyond. */
    long floor();
}
