package dev.firn.cli.dev;

import dev.firn.manifests.ManifestLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Notices that manifest files have changed. It polls, since file events do not cross every mount into a container. A
 * change counts only once the files have rested for a second, so that one which is being saved is not read.
 */
final class ManifestWatcher {
    static final Duration POLL_PERIOD = Duration.ofMillis(250);

    private static final int POLLS_AT_REST = 4;

    private final List<Path> paths;
    private final boolean hasPipe;
    private Map<Path, Optional<FileIdentity>> seen;
    private int pollsAtRest = POLLS_AT_REST;

    /** Call this before the manifests are first loaded, so that no change is missed. */
    ManifestWatcher(List<Path> paths) {
        this.paths = paths;
        this.hasPipe = !paths.stream().allMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
        this.seen = identities();
    }

    List<Path> paths() {
        return paths;
    }

    /** Returns true once for each change that has come to rest. It never does with a pipe, which cannot be reread. */
    boolean poll() {
        if (!isUnchanged()) {
            seen = identities();
            pollsAtRest = 0;
            return false;
        }
        return !hasPipe && pollsAtRest < POLLS_AT_REST && ++pollsAtRest == POLLS_AT_REST;
    }

    /** Whether the files are as the last poll found them. */
    boolean isUnchanged() {
        return identities().equals(seen);
    }

    private Map<Path, Optional<FileIdentity>> identities() {
        Map<Path, Optional<FileIdentity>> identities = new HashMap<>();
        for (Path path : paths) {
            try {
                for (Path file : ManifestLoader.files(path)) {
                    identities.put(file, FileIdentity.of(file));
                }
            } catch (IOException | UncheckedIOException unreadable) {
                // This counts as a change, and the reload then reports the cause.
                identities.put(path, Optional.empty());
            }
        }
        return identities;
    }
}
