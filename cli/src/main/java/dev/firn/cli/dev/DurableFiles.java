package dev.firn.cli.dev;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** File operations that have reached the disk when they return. */
final class DurableFiles {
    private DurableFiles() {}

    /** Replaces the file atomically. A crash leaves the old text or the new, never a mixture. */
    static void replace(Path file, String text) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".new");
        Files.writeString(temporary, text);
        sync(temporary);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        syncParent(file);
    }

    /** Creates an empty file, or truncates an existing one. */
    static void empty(Path file) throws IOException {
        Files.write(file, new byte[0]);
        sync(file);
        syncParent(file);
    }

    /** Creates the folder and any missing parents. */
    static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(parent(folder));
            Files.createDirectories(folder);
            syncParent(folder);
        }
    }

    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private static void syncParent(Path path) throws IOException {
        sync(parent(path));
    }

    private static Path parent(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }
}
