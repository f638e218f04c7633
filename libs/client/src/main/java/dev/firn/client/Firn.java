package dev.firn.client;

/**
 * A client of the pod's sidecar. Any number of threads, virtual ones too, may share it.
 *
 * <pre>{@code
 * long id = Firn.connect().ids("orders").nextLong();
 * }</pre>
 */
public interface Firn extends AutoCloseable {
    /**
     * The client that this process shares, for the sidecar at {@code FIRN_SOCKET}, or else at {@code FIRN_URL}. Closing
     * it has no effect. The sidecar need not be up yet.
     *
     * @throws FirnConfigurationException if neither variable is set, or the one it reads is malformed
     */
    static Firn connect() {
        return SharedFirn.instance();
    }

    /** For a client with settings, buffers and a life of its own. */
    static FirnBuilder builder() {
        return new FirnBuilder(System.getenv());
    }

    /**
     * For unit tests: it needs no sidecar, knows every name, and its IDs are unique only within this instance. To test
     * against your manifests, use {@code TestFirn} of the artifact {@code firn-test}.
     */
    static Firn inMemory() {
        return new CountingIssuer().client();
    }

    /**
     * IDs that rise across threads: a call gets a higher ID than every call that returned before it began. A scrambled
     * resource yields only strings, which have no order: see {@link #rawIds}.
     *
     * @param name as in the pod's {@code firn.dev/ids} annotation; the first draw shows whether the sidecar knows it
     */
    Ids ids(String name);

    /** IDs that rise only within each thread, so that threads do not contend. They never collide with {@link #ids}. */
    Ids idsPerThread(String name);

    /**
     * As {@link #ids}, but a scrambled resource is drawn from too, and yields its IDs unscrambled. Those collide with the
     * scrambled ones that HTTP and the Redis protocol serve, so a column must hold only one of the two forms.
     */
    Ids rawIds(String name);

    /** As {@link #rawIds}, in the order of {@link #idsPerThread}. */
    Ids rawIdsPerThread(String name);

    /**
     * The public form of a raw ID, by its resource's {@code encoding}. Only a scrambled resource takes a round trip for each.
     *
     * @throws FirnException if the sidecar refuses, or does not answer
     */
    String encode(String name, long rawId);

    /**
     * The raw ID of a public one. Only a scrambled resource takes a round trip for each.
     *
     * @throws FirnRefusedException with the reason {@code BadRequest} if no ID of that name looks like this
     */
    long decode(String name, String publicId);

    /**
     * The time, workerId and sequence in a generator's raw ID, with no round trip for each.
     *
     * @throws FirnRefusedException with the reason {@code BadRequest} for a pool, or an ID that does not fit the layout
     */
    IdParts parts(String name, long rawId);

    /**
     * Asks the sidecar how it is, once.
     *
     * @throws FirnException if it does not say within 2 seconds
     */
    SidecarStatus status();

    /** Ends the client's threads and connections. Waiting and later draws throw {@link IllegalStateException}. */
    @Override
    void close();
}
