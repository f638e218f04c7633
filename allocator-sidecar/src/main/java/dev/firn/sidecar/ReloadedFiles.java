package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that are read again each second, and parsed when they have changed. A bad edit is logged, and the last good
 * content stays in force.
 */
final class ReloadedFiles<T> {
    private static final System.Logger LOG = System.getLogger(ReloadedFiles.class.getName());
    private static final long PERIOD_MS = 1_000;

    /** The most that a Secret holds. */
    private static final int MAX_BYTES = 1 << 20;

    private static final int MAX_FILES = 1_024;

    private final String what;
    private final List<Path> paths;
    private final Function<Map<Path, byte[]>, T> parser;
    private Map<Path, byte[]> content = Map.of();
    private volatile @Nullable String problem;

    /**
     * Reads nothing yet.
     *
     * @param what the content, as the log calls it
     * @param paths files, or folders that stand for the files in them
     * @param parser throws {@link IllegalArgumentException} with a message that is safe to log
     */
    ReloadedFiles(String what, List<Path> paths, Function<Map<Path, byte[]>, T> parser) {
        this.what = what;
        this.paths = paths;
        this.parser = parser;
    }

    /** Returns the first content, or throws {@link StartException}. */
    T load() {
        try {
            content = read();
            return parser.apply(content);
        } catch (IllegalArgumentException bad) {
            throw new StartException(describe(bad));
        }
    }

    /** Passes each later content on, on the event loop. The files are read on another thread. */
    void watch(Vertx vertx, Consumer<T> onChange) {
        vertx.setTimer(
                PERIOD_MS,
                due -> vertx.executeBlocking(this::reload)
                        .onSuccess(changed -> changed.ifPresent(it -> {
                            onChange.accept(it);
                            LOG.log(INFO, "Reloaded " + what);
                        }))
                        .onComplete(done -> watch(vertx, onChange)));
    }

    boolean isFailing() {
        return problem != null;
    }

    private Optional<T> reload() {
        try {
            Map<Path, byte[]> now = read();
            if (problem == null
                    && now.keySet().equals(content.keySet())
                    && now.keySet().stream().allMatch(file -> Arrays.equals(now.get(file), content.get(file)))) {
                return Optional.empty();
            }
            T parsed = parser.apply(now);
            content = now;
            problem = null;
            return Optional.of(parsed);
        } catch (IllegalArgumentException bad) {
            if (!describe(bad).equals(problem)) {
                problem = describe(bad);
                LOG.log(WARNING, problem + " The last good version stays in use.");
            }
            return Optional.empty();
        }
    }

    private String describe(IllegalArgumentException bad) {
        return "Cannot use %s in %s: %s."
                .formatted(
                        what,
                        paths.stream().map(Path::toString).collect(Collectors.joining(" and ")),
                        bad.getMessage());
    }

    private Map<Path, byte[]> read() {
        Map<Path, byte[]> files = new LinkedHashMap<>();
        try {
            for (Path path : paths) {
                for (Path file : filesAt(path)) {
                    files.put(file, read(file));
                }
            }
        } catch (IOException | UncheckedIOException unreadable) {
            throw new IllegalArgumentException(
                    "check the path, and that this user may read it (" + unreadable + ")", unreadable);
        }
        return files;
    }

    private static byte[] read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException("keep " + file.getFileName() + " within 1 MiB");
            }
            return bytes;
        }
    }

    /** It leaves out hidden files, such as those by which the kubelet swaps a Secret's content. */
    private static List<Path> filesAt(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> files = entries.filter(
                            it -> !it.getFileName().toString().startsWith(".") && Files.isRegularFile(it))
                    .limit(MAX_FILES + 1)
                    .sorted()
                    .toList();
            if (files.isEmpty() || files.size() > MAX_FILES) {
                throw new IllegalArgumentException("put 1 to " + MAX_FILES + " files there");
            }
            return files;
        }
    }
}
