package dev.firn.issuer.allocator;

import java.util.Optional;

/** One resource's checkpoint, used by one process at a time. Failures are {@link java.io.UncheckedIOException}s. */
public interface CheckpointStore {
    /** Empty if there is none. It may be damaged, but it is never an older copy. */
    Optional<byte[]> read();

    /** Replaces it. On return the bytes survive this process, though not the machine. */
    void write(byte[] bytes);
}
