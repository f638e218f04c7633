package dev.firn.issuer.testing;

import dev.firn.issuer.allocator.CheckpointStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** A checkpoint in memory, on a volume that can fill up. */
public final class MemoryCheckpointStore implements CheckpointStore {
    private byte[] bytes;
    private boolean full;

    public void setFull(boolean full) {
        this.full = full;
    }

    public void erase() {
        bytes = null;
    }

    @Override
    public Optional<byte[]> read() {
        return Optional.ofNullable(bytes).map(byte[]::clone);
    }

    @Override
    public void write(byte[] next) {
        if (full) {
            throw new UncheckedIOException(new IOException("No space left on device"));
        }
        bytes = next.clone();
    }
}
