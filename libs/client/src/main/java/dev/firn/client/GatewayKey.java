package dev.firn.client;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The key that a client presents to a gateway. No message quotes it. */
@FunctionalInterface
interface GatewayKey {
    int MAX_CHARS = 1_024;

    /** Returns the key, or throws {@link FirnConfigurationException} if its file can no longer be used. */
    String read();

    static GatewayKey of(String setting, String text) {
        String key = text.strip();
        if (key.isEmpty()
                || key.length() > MAX_CHARS
                || !key.chars().allMatch(letter -> letter > ' ' && letter <= '~')) {
            throw new FirnConfigurationException(
                    "%s holds no key. Give one key of up to %d printable ASCII characters, with no spaces."
                            .formatted(setting, MAX_CHARS));
        }
        return () -> key;
    }

    /** The file is checked now, and read again for each request, so that a rotated key needs no restart. */
    static GatewayKey inFile(String setting, String file) {
        GatewayKey key = () -> {
            try {
                return of(setting, SettingFile.read(Path.of(file))).read();
            } catch (IOException | InvalidPathException unreadable) {
                throw new FirnConfigurationException(
                        "%s names a file that cannot be read (%s). Give the path of a file that holds the key."
                                .formatted(setting, unreadable.getClass().getSimpleName()));
            }
        };
        key.read();
        return key;
    }
}
