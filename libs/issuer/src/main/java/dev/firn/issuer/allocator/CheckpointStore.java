package dev.firn.issuer.allocator;

import java.util.Optional;

/** Holds one resource's checkpoint, for one process at a time. It fails with {@link java.io.UncheckedIOException}. */
public interface CheckpointStore {
    /** Returns the latest bytes, or empty if there are none. They may be damaged, but are never an older copy. */
    Optional<byte[]> read();

    /** Replaces the checkpoint. On return the bytes survive the end of this process, though not a reboot. */
    void write(byte[] bytes);
}
