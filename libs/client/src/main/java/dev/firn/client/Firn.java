package dev.firn.client;

/**
 * A client that draws IDs from the pod's sidecar, from a gateway, or from the issuer in this JVM. Any number of
 * threads, virtual ones too, may share it.
 *
 * <p>For example: {@code long id = Firn.connect().ids("orders").nextLong();}
 */
public interface Firn extends AutoCloseable {
    /**
     * Returns the client that this process shares. It uses the sidecar at {@code FIRN_SOCKET}, or else the server at
     * {@code FIRN_URL}, or else the embedded mode if the pod has it. Closing it has no effect. Nothing need be up yet.
     *
     * @throws FirnConfigurationException if the environment has none of the three, or the one in use is malformed
     */
    static Firn connect() {
        return SharedFirn.instance();
    }

    /** Returns a builder for a separate client, which has its own settings and buffers and must be closed. */
    static FirnBuilder builder() {
        return new FirnBuilder(System.getenv());
    }

    /**
     * Returns a client for unit tests. It needs no sidecar and accepts every name, and its IDs are unique only within
     * this instance. To test against your manifests, use {@code TestFirn} of the artifact {@code firn-test}.
     */
    static Firn inMemory() {
        return new CountingIssuer().client();
    }

    /**
     * Returns IDs that rise across threads: a call gets a higher ID than every call that returned before it began.
     * Through a gateway, that holds until the client moves to another replica, unless the pool has {@code ordering:
     * Global}. A scrambled resource yields only strings, which have no order; see {@link #rawIds}.
     *
     * @param name a name from the pod's {@code firn.dev/ids} annotation; an unknown name fails at the first draw
     */
    Ids ids(String name);

    /**
     * Returns IDs that rise only within each thread, so that threads do not contend. They never collide with those of
     * {@link #ids}.
     */
    Ids idsPerThread(String name);

    /**
     * Works as {@link #ids}, but also accepts a scrambled resource, and returns its IDs unscrambled. Those can equal
     * the scrambled IDs that HTTP and the Redis protocol serve, so a column must hold only one of the two forms.
     */
    Ids rawIds(String name);

    /** Works as {@link #rawIds}, but the IDs rise only within each thread, as with {@link #idsPerThread}. */
    Ids rawIdsPerThread(String name);

    /**
     * Converts a raw ID to its public form, by the resource's {@code encoding}. Only a scrambled resource needs a
     * request to the sidecar for each ID.
     *
     * @throws FirnException if the sidecar refuses, or does not answer
     */
    String encode(String name, long rawId);

    /**
     * Converts a public ID to its raw one. Only a scrambled resource needs a request to the sidecar for each ID.
     *
     * @throws FirnRefusedException with the reason {@code BadRequest} if the text is not an ID of that name
     */
    long decode(String name, String publicId);

    /**
     * Splits a generator's raw ID into its time, workerId, sequence and shard. Only the first call for a name asks the
     * sidecar.
     *
     * @throws FirnRefusedException with the reason {@code BadRequest} for a pool, or an ID that does not fit the layout
     */
    IdParts parts(String name, long rawId);

    /**
     * Asks the sidecar for its status, with no retry.
     *
     * @throws FirnException if the sidecar does not answer within 2 seconds
     */
    SidecarStatus status();

    /**
     * Stops the client's threads and closes its connections. Waiting and later draws throw
     * {@link IllegalStateException}.
     */
    @Override
    void close();
}
