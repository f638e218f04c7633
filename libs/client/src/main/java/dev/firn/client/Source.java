package dev.firn.client;

/** Where one name's IDs come from. */
interface Source {
    /**
     * Up to {@code count} IDs, all issued after those it gave before. One thread calls it at a time.
     *
     * @throws FirnUnavailableException if it is worth asking again soon
     * @throws FirnRefusedException if it is not
     */
    Batch fetch(int count);

    /** Any thread may call it. */
    default void close() {}
}
