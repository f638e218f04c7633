package dev.firn.model.settings;

import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import java.util.List;
import java.util.function.Predicate;

/**
 * The settings that both kinds have.
 *
 * @param allowedNamespaces besides the resource's own
 */
public record CommonSettings(
        List<String> allowedNamespaces, List<String> aliases, EncodingSettings encoding, ClusterShare cluster) {
    public static final int MAX_ALLOWED_NAMESPACES = 256;
    public static final int MAX_ALIASES = 16;
    public static final CommonSettings DEFAULT =
            new CommonSettings(List.of(), List.of(), EncodingSettings.PLAIN, ClusterShare.WHOLE);

    public CommonSettings {
        allowedNamespaces = checked(
                "spec.allowedNamespaces",
                allowedNamespaces,
                MAX_ALLOWED_NAMESPACES,
                ResourceKey::isLabel,
                "list each namespace by its exact name");
        aliases = checked("spec.aliases", aliases, MAX_ALIASES, Bindings::isName, Bindings.NAME_REMEDY);
    }

    private static List<String> checked(
            String field, List<String> entries, int max, Predicate<String> valid, String remedy) {
        if (entries.size() > max) {
            throw new InvalidSpecException(field, "has %d entries: list at most %d".formatted(entries.size(), max));
        }
        for (String entry : entries) {
            if (entry == null || !valid.test(entry)) {
                throw new InvalidSpecException(field, "holds \"" + entry + "\": " + remedy);
            }
        }
        return List.copyOf(entries);
    }
}
