package dev.firn.cli.dev;

import dev.firn.core.ResourceKey;
import dev.firn.core.settings.Settings;
import java.nio.file.Path;

/** One resource, and the file that declares it. */
record Manifest(Path file, ResourceKey resource, Settings settings) {
    /** Where to look, for the start of a message. */
    String location() {
        return file + ": " + settings.kind() + " " + resource.name();
    }
}
