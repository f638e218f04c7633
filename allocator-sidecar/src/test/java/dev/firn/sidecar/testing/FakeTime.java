package dev.firn.sidecar.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A wall clock that only the processes given its environment see, through libfaketime. */
public final class FakeTime {
    private final Path file;

    public FakeTime(Path folder) throws IOException {
        this.file = folder.resolve("faketime");
        setOffset(Duration.ZERO);
    }

    public Map<String, String> environment() throws IOException {
        return Map.of(
                "LD_PRELOAD", library().toString(),
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_NO_CACHE", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // Otherwise the JVM's timed waits return at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    /** Steps the clock to this far from true time. */
    public void setOffset(Duration offset) throws IOException {
        Path next = Files.writeString(
                file.resolveSibling("faketime.next"), String.format(Locale.ROOT, "%+.3f%n", offset.toMillis() / 1e3));
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path library() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
            return Stream.concat(
                            folders, Stream.of(Path.of("/usr/lib"), Path.of("/usr/lib64"), Path.of("/usr/local/lib")))
                    .map(folder -> folder.resolve("faketime/libfaketimeMT.so.1"))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("libfaketime is not installed"));
        }
    }
}
