package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Guards the sidecar's checkpoint files against being restored from a copy, which would repeat IDs. A clean stop seals
 * each checkpoint by recording its {@link FileIdentity}, and the sidecar may resume only from one that is unchanged
 * since.
 *
 * <p>A checkpoint changes while IDs are drawn, so after a crash it cannot be told from an earlier copy of itself. It is
 * then emptied, which skips only the IDs that it held.
 */
final class SealedCheckpoints {
    private final Path dir;
    private final Map<ResourceKey, String> servedInodes = new ConcurrentHashMap<>();

    SealedCheckpoints(Path dir) {
        this.dir = dir;
    }

    Path folder() {
        return dir.resolve("checkpoint");
    }

    /** Whether the resource has a checkpoint file, which shows that it was served from this folder. */
    boolean has(ResourceKey resource) {
        return Files.exists(file(resource));
    }

    /** Whether this process has served the resource, and so keeps its checkpoint open. */
    boolean isServed(ResourceKey resource) {
        return servedInodes.containsKey(resource);
    }

    boolean isSealed(ResourceKey resource) {
        try {
            return Files.exists(sealFile(resource))
                    && FileIdentity.of(file(resource))
                            .map(FileIdentity::format)
                            .equals(Optional.of(Files.readString(sealFile(resource))));
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Empties the checkpoint, if there is one. The file stays, to show that the resource was served. */
    void discard(ResourceKey resource) {
        try {
            if (has(resource)) {
                DurableFiles.empty(file(resource));
            }
        } catch (IOException failure) {
            throw unusable(resource, failure);
        }
    }

    /**
     * Creates the checkpoint if needed and records its inode, so that a file which later replaces it is never sealed.
     */
    void serve(ResourceKey resource) {
        try {
            if (!has(resource)) {
                DurableFiles.createFolder(folder());
                DurableFiles.empty(file(resource));
            }
            servedInodes.put(
                    resource, FileIdentity.of(file(resource)).orElseThrow().inode());
        } catch (IOException failure) {
            throw unusable(resource, failure);
        }
    }

    /** Seals the checkpoints that were served. The sidecar must have stopped. */
    void seal() {
        servedInodes.forEach((resource, inode) -> {
            try {
                Optional<FileIdentity> served =
                        FileIdentity.of(file(resource)).filter(it -> it.inode().equals(inode));
                if (served.isPresent()) {
                    DurableFiles.createFolder(dir.resolve(FileStore.SEALS));
                    DurableFiles.replace(sealFile(resource), served.get().format());
                }
            } catch (IOException failure) {
                System.err.printf(
                        "firn: cannot write %s (%s), so the next start skips the IDs that %s had fetched%n",
                        sealFile(resource), failure, resource);
            }
        });
    }

    private Path file(ResourceKey resource) {
        return folder().resolve(resource.ledgerName());
    }

    private Path sealFile(ResourceKey resource) {
        return dir.resolve(FileStore.SEALS).resolve(resource.ledgerName() + ".checkpoint");
    }

    private UserException unusable(ResourceKey resource, IOException failure) {
        return new UserException(
                "cannot write %s (%s): choose a --dir that you can write".formatted(file(resource), failure));
    }
}
