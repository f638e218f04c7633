package dev.firn.issuer.file;

import dev.firn.issuer.allocator.CheckpointStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Optional;

/** A checkpoint in a file, overwritten in place: a write that is cut short leaves damage, never a usable mixture. */
final class FileCheckpointStore implements CheckpointStore {
    /** One page, which is several times the largest checkpoint. */
    private static final int MAX_BYTES = 4_096;

    private final FileChannel file;

    FileCheckpointStore(FileChannel file) {
        this.file = file;
    }

    @Override
    public Optional<byte[]> read() {
        try {
            ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES);
            int length = file.read(bytes, 0);
            return length <= 0 ? Optional.empty() : Optional.of(Arrays.copyOf(bytes.array(), length));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void write(byte[] bytes) {
        try {
            int written = file.write(ByteBuffer.wrap(bytes), 0);
            if (written < bytes.length) {
                throw new IOException("wrote %d of %d bytes".formatted(written, bytes.length));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
