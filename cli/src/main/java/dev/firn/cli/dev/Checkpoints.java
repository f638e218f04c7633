package dev.firn.cli.dev;

import dev.firn.cli.UserException;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets the sidecar resume only from a checkpoint that is untouched since the last stop, which sealed it by recording its
 * {@link FileIdentity}. A checkpoint changes while IDs are drawn, so after a crash it cannot be told from an earlier
 * copy of itself. It is then emptied, which costs only the IDs that it held.
 */
final class Checkpoints {
    private final Path dir;
    private final Map<ResourceKey, String> servedInodes = new ConcurrentHashMap<>();

    Checkpoints(Path dir) {
        this.dir = dir;
    }

    Path folder() {
        return dir.resolve("checkpoint");
    }

    /** Whether a sidecar has served the resource from this folder. */
    boolean has(ResourceKey resource) {
        return Files.exists(file(resource));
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

    /** Empties the checkpoint, if there is one. The file stays, as a sign that the resource was served. */
    void discard(ResourceKey resource) {
        try {
            if (has(resource)) {
                Disk.empty(file(resource));
            }
        } catch (IOException failure) {
            throw unusable(resource, failure);
        }
    }

    /** Notes the file that the sidecar is about to open, so that one which later takes its place is never sealed. */
    void serve(ResourceKey resource) {
        try {
            if (!has(resource)) {
                Disk.createFolder(folder());
                Disk.empty(file(resource));
            }
            servedInodes.put(
                    resource, FileIdentity.of(file(resource)).orElseThrow().inode());
        } catch (IOException failure) {
            throw unusable(resource, failure);
        }
    }

    /** Call it once the sidecar has stopped. */
    void seal() {
        servedInodes.forEach((resource, inode) -> {
            try {
                Optional<FileIdentity> served =
                        FileIdentity.of(file(resource)).filter(it -> it.inode().equals(inode));
                if (served.isPresent()) {
                    Disk.createFolder(dir.resolve(FileStore.SEALS));
                    Disk.replace(sealFile(resource), served.get().format());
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
