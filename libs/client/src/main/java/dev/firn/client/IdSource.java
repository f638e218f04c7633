package dev.firn.client;

import java.time.Duration;

/** Where a {@link BufferedFirn} gets its IDs: a server over HTTP, or the issuer in this JVM. Thread-safe. */
interface IdSource {
    BatchFetcher rawIds(String name, ScramblePolicy policy);

    /** Fetches the numbers that a scrambled resource's {@link IdForm} turns into public IDs. */
    BatchFetcher scrambledIds(String name, IdConverter converter);

    /** Fetches the raw IDs of a generator with shards, all in shard 0. */
    BatchFetcher shardZeroIds(String name);

    IdConverter converter(String name, Duration timeout);

    SidecarStatus status();

    /** Lets go of all that a copy of this process must not share with it. No fetch is under way. */
    default void suspend() {}

    default void resume() {}

    default void close() {}
}
