package dev.firn.issuer.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Tells one boot of a machine from the next. */
public final class BootId {
    private static final Path LINUX_FILE = Path.of("/proc/sys/kernel/random/boot_id");

    private BootId() {}

    /**
     * Reads Linux's boot ID. Elsewhere each start counts as a new boot, so no checkpoint is trusted, which is always
     * safe.
     */
    public static String read() {
        try {
            String bootId = Files.readString(LINUX_FILE).strip();
            return bootId.isEmpty() ? UUID.randomUUID().toString() : bootId;
        } catch (IOException none) {
            return UUID.randomUUID().toString();
        }
    }
}
