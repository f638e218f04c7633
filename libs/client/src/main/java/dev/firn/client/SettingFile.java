package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small text file that a setting names. */
final class SettingFile {
    /** The size limit of a Kubernetes Secret. */
    private static final int MAX_BYTES = 1 << 20;

    private SettingFile() {}

    /** Returns the text, without the byte order mark and the line break that an editor may have added. */
    static String read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it has over " + MAX_BYTES + " bytes");
            }
            return new String(bytes, UTF_8).replace("\uFEFF", "").strip();
        }
    }
}
