package dev.firn.issuer.file;

import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The folder of checkpoints, with one file per resource. It is locked, since two processes that resumed from one
 * checkpoint would repeat IDs. A folder that is locked or unusable is a {@link RefusedException}.
 */
public final class CheckpointFolder implements AutoCloseable {
    /** This name has no dot, so it cannot be a resource's file. */
    private static final String LOCK_FILE = "lock";

    /** A process loses its lock on closing any descriptor of the file, so it must not even try to lock it twice. */
    private static final Set<Path> LOCKED_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final Deque<FileChannel> files = new ArrayDeque<>();

    private CheckpointFolder(Path folder) {
        this.folder = folder;
    }

    public static CheckpointFolder lock(Path path) {
        try {
            Path folder = Files.createDirectories(path).toRealPath();
            if (!LOCKED_BY_THIS_PROCESS.add(folder)) {
                throw locked(path);
            }
            CheckpointFolder checkpoints = new CheckpointFolder(folder);
            try {
                if (checkpoints.open(LOCK_FILE).tryLock() == null) {
                    throw locked(path);
                }
                return checkpoints;
            } catch (IOException | RefusedException failure) {
                checkpoints.close();
                throw failure;
            }
        } catch (IOException failure) {
            throw unusable(path, failure);
        }
    }

    /** Creates the resource's allocator, which resumes from its checkpoint if there is one. */
    public IdAllocator newAllocator(ResourceKey resource, IssuerEnvironment environment) {
        try {
            return new IdAllocator(resource, environment, new FileCheckpointStore(open(resource.ledgerName())));
        } catch (IOException | UncheckedIOException failure) {
            throw unusable(folder, failure);
        }
    }

    /** Closes the files. The lock goes last, when nothing can write any more. */
    @Override
    public void close() {
        try {
            while (!files.isEmpty()) {
                files.pop().close();
            }
            LOCKED_BY_THIS_PROCESS.remove(folder);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private FileChannel open(String name) throws IOException {
        files.push(FileChannel.open(
                folder.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE));
        return files.element();
    }

    private static RefusedException locked(Path folder) {
        return new RefusedException(Reason.CheckpointFailed.because(
                "The checkpoint folder %s is locked by another sidecar. Stop that one, or choose another folder."
                        .formatted(folder)));
    }

    private static RefusedException unusable(Path folder, Exception cause) {
        return new RefusedException(Reason.CheckpointFailed.because(
                "Cannot keep checkpoints in %s (%s). Choose a folder that this user can write, with room in it."
                        .formatted(folder, cause)));
    }
}
