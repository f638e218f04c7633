package dev.firn.core.settings;

import dev.firn.core.ResourceKey;
import java.util.List;

/** Every input to a grant. */
public sealed interface Settings permits GeneratorSettings, PoolSettings {
    int MAX_ALLOWED_NAMESPACES = 256;

    Kind kind();

    /** Besides the resource's own. */
    List<String> allowedNamespaces();

    /** Checks a spec's list and copies it. */
    static List<String> checkNamespaces(List<String> namespaces) {
        if (namespaces.size() > MAX_ALLOWED_NAMESPACES) {
            throw new InvalidSpecException(
                    "spec.allowedNamespaces",
                    "has %d entries: list at most %d".formatted(namespaces.size(), MAX_ALLOWED_NAMESPACES));
        }
        for (String namespace : namespaces) {
            if (!ResourceKey.isLabel(namespace)) {
                throw new InvalidSpecException(
                        "spec.allowedNamespaces", "holds \"" + namespace + "\": list each namespace by its exact name");
            }
        }
        return List.copyOf(namespaces);
    }
}
