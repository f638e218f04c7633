package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestWatcherTest {
    @TempDir
    private Path dir;

    @Test
    void reportsEachAddedReplacedAndRemovedManifestOnce() throws IOException {
        ManifestWatcher watcher = new ManifestWatcher(List.of(dir));
        Files.writeString(dir.resolve(".ids.yaml.swp"), "");
        assertThat(changes(watcher)).isZero();
        save("ids.yaml");
        assertThat(changes(watcher)).isOne();
        save("ids.yaml");
        assertThat(changes(watcher)).isOne();
        Files.delete(dir.resolve("ids.yaml"));
        assertThat(changes(watcher)).isOne();
    }

    @Test
    void waitsWhileFilesKeepChanging() throws IOException {
        ManifestWatcher watcher = new ManifestWatcher(List.of(dir));
        for (int i = 0; i < 10; i++) {
            save(i + ".yaml");
            assertThat(List.of(watcher.poll(), watcher.poll(), watcher.poll())).containsOnly(false);
        }
        assertThat(changes(watcher)).isOne();
    }

    @Test
    void followsALinkThatIsMovedAsInAMountedConfigMap() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("ids.yaml"), save("first"));
        ManifestWatcher watcher = new ManifestWatcher(List.of(link));
        Files.delete(link);
        Files.createSymbolicLink(link, save("second"));
        assertThat(changes(watcher)).isOne();
    }

    private Path save(String name) throws IOException {
        return Files.move(
                Files.writeString(dir.resolve("draft"), ""), dir.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private static long changes(ManifestWatcher watcher) {
        return IntStream.range(0, 20).filter(i -> watcher.poll()).count();
    }
}
