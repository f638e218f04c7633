package dev.firn.client;

/** The IDs of one name. */
@FunctionalInterface
public interface Ids {
    /**
     * A positive ID that its resource never yields again. It is raw: {@code spec.encoding} is not applied.
     *
     * @throws FirnRefusedException if the sidecar refuses, and waiting would not help
     * @throws FirnUnavailableException if none came within the timeout, or the thread was interrupted while it waited
     */
    long nextLong();
}
