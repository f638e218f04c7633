package dev.firn.e2e.harness;

import dev.firn.client.testing.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Creates and deletes temporary folders, with unchecked exceptions. */
final class Folders {
    private Folders() {}

    static Path create() {
        try {
            return Files.createTempDirectory("firn-e2e");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void delete(Path dir) {
        try {
            Machine.deleteTree(dir);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
