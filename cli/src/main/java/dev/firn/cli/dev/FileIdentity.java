package dev.firn.cli.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A file's inode and ctime, which tell it from a copy. No program can set a ctime, so even a copy that is written over
 * the original differs. Renaming a parent folder changes neither. The device number is left out, since it can change at
 * a reboot.
 */
record FileIdentity(String inode, String ctime) {
    /** Reads the identity, or returns empty if there is no such file. */
    static Optional<FileIdentity> of(Path file) throws IOException {
        try {
            Map<String, Object> attributes = Files.readAttributes(file, "unix:ino,ctime");
            return Optional.of(
                    new FileIdentity(String.valueOf(attributes.get("ino")), String.valueOf(attributes.get("ctime"))));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    /** Returns the stored form. Later releases must produce the same text. */
    String format() {
        return inode + " " + ctime;
    }
}
