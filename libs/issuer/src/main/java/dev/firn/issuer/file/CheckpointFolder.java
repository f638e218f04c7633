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
import java.util.Optional;

/**
 * The folder of checkpoints, with one file per resource. It is locked, since two processes that resumed from one
 * checkpoint would repeat IDs. A folder that is locked or unusable is a {@link RefusedException}.
 */
public final class CheckpointFolder implements AutoCloseable {
    /** This name has no dot, so it cannot be a resource's file. */
    private static final String LOCK_FILE = "lock";

    /**
     * A process loses its lock on closing any descriptor of the file, so it must not even try to lock it twice. Locked
     * folders are listed as system properties, which copies of this class in other class loaders see too.
     */
    private static final String LOCKED_PROPERTY = "dev.firn.locked:";

    /** The most processes that can keep checkpoints under one folder at once. */
    private static final int MAX_SUBFOLDERS = 64;

    private final Path folder;
    private final Deque<FileChannel> files = new ArrayDeque<>();

    private CheckpointFolder(Path folder) {
        this.folder = folder;
    }

    public static CheckpointFolder lock(Path path) {
        return tryLock(path).orElseThrow(() -> locked(path));
    }

    /** Locks the first numbered subfolder that is free, so that each of a container's processes has its own and a restarted one resumes. */
    public static CheckpointFolder lockFreeSubfolder(Path parent) {
        for (int number = 0; number < MAX_SUBFOLDERS; number++) {
            Optional<CheckpointFolder> free = tryLock(parent.resolve(Integer.toString(number)));
            if (free.isPresent()) {
                return free.get();
            }
        }
        throw new RefusedException(Reason.CheckpointFailed.because(
                "%d processes already keep checkpoints under %s. Run fewer, or give them a sidecar."
                        .formatted(MAX_SUBFOLDERS, parent)));
    }

    private static Optional<CheckpointFolder> tryLock(Path path) {
        try {
            Path folder = Files.createDirectories(path).toRealPath();
            if (System.getProperties().putIfAbsent(LOCKED_PROPERTY + folder, "true") != null) {
                return Optional.empty();
            }
            CheckpointFolder checkpoints = new CheckpointFolder(folder);
            boolean isLocked = false;
            try {
                isLocked = checkpoints.open(LOCK_FILE).tryLock() != null;
                return isLocked ? Optional.of(checkpoints) : Optional.empty();
            } finally {
                if (!isLocked) {
                    checkpoints.close();
                }
            }
        } catch (IOException failure) {
            throw unusable(path, failure);
        }
    }

    public Path path() {
        return folder;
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
            System.clearProperty(LOCKED_PROPERTY + folder);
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
