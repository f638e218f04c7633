package dev.firn.client;

/** Fetches batches of one name's IDs for a {@link RefillTask}. */
interface BatchFetcher {
    /**
     * Returns up to {@code count} IDs, all issued after those of earlier calls. Only one thread calls it at a time.
     *
     * @throws FirnUnavailableException if a retry may soon succeed
     * @throws FirnRefusedException if a retry will not help
     */
    Batch fetch(int count);

    /** Closes the idle connection. The next fetch opens another. */
    default void disconnect() {}

    /** Releases the connection for good. Any thread may call it. */
    default void close() {}
}
