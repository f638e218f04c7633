package dev.firn.manifests;

import dev.firn.granter.store.Declaration;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import java.nio.file.Path;
import java.util.Map;

/** One object of a file that {@code firn dev} has a use for. */
public sealed interface Manifest {
    record Resource(Path file, ResourceKey key, Declaration.Valid spec) implements Manifest {
        public Settings settings() {
            return spec.settings();
        }

        /** Where to look, for the start of a message. */
        public String location() {
            return file + ": " + settings().kind() + " " + key.name();
        }
    }

    record Secret(String namespace, String name, Map<String, String> values) implements Manifest {
        /** Never the values, so that no log can hold them. */
        @Override
        public String toString() {
            return "Secret " + namespace + "/" + name;
        }
    }
}
