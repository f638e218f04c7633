package dev.firn.manifests;

import dev.firn.granter.store.Declaration;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import java.nio.file.Path;
import java.util.Map;

/** An object in a manifest file that Firn uses: an IdGenerator, a SegmentPool or a Secret. */
public sealed interface Manifest {
    record Resource(Path file, ResourceKey key, Declaration.Valid spec) implements Manifest {
        public Settings settings() {
            return spec.settings();
        }

        /** Returns the file, kind and name, with which error messages begin. */
        public String location() {
            return file + ": " + settings().kind() + " " + key.name();
        }
    }

    record Secret(String namespace, String name, Map<String, String> values) implements Manifest {
        /** Leaves out the values, so that they cannot reach a log. */
        @Override
        public String toString() {
            return "Secret " + namespace + "/" + name;
        }
    }
}
