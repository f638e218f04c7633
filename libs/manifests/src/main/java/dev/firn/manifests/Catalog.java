package dev.firn.manifests;

import dev.firn.granter.store.Secrets;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** All that the manifests declare. */
public final class Catalog implements Secrets {
    private record Name(String namespace, String name) {}

    private final List<Manifest.Resource> resources = new ArrayList<>();
    private final Map<Name, Manifest.Resource> byName = new LinkedHashMap<>();
    private final Map<Name, Manifest.Secret> secrets = new HashMap<>();

    /** Throws {@link ManifestException} if two resources have a name in common. */
    Catalog(List<Manifest> manifests) {
        for (Manifest manifest : manifests) {
            if (manifest instanceof Manifest.Resource resource) {
                resources.add(resource);
                claim(resource.key().name(), "metadata.name", resource);
            } else if (manifest instanceof Manifest.Secret secret) {
                secrets.put(new Name(secret.namespace(), secret.name()), secret);
            }
        }
        for (Manifest.Resource resource : resources) {
            resource.settings().common().aliases().stream()
                    .distinct()
                    .filter(alias -> !alias.equals(resource.key().name()))
                    .forEach(alias -> claim(alias, "spec.aliases entry " + alias, resource));
        }
    }

    public List<Manifest.Resource> resources() {
        return List.copyOf(resources);
    }

    public Map<ResourceKey, Settings> settings() {
        Map<ResourceKey, Settings> settings = new LinkedHashMap<>();
        resources.forEach(it -> settings.put(it.key(), it.settings()));
        return settings;
    }

    /** Each name and alias as it is, or as {@code namespace.name} if another namespace has it too. */
    public Bindings bindings() {
        Map<String, Long> uses =
                byName.keySet().stream().collect(Collectors.groupingBy(Name::name, Collectors.counting()));
        Map<String, ResourceKey> bound = new LinkedHashMap<>();
        byName.forEach((name, resource) -> {
            String served = uses.getOrDefault(name.name, 0L) == 1 ? name.name : name.namespace + "." + name.name;
            if (bound.put(served, resource.key()) != null) {
                throw new ManifestException(
                        "%s: another resource is served as %s too: rename one".formatted(resource.location(), served));
            }
        });
        return new Bindings(bound, false);
    }

    /** The name under which {@link #bindings} serves the resource itself, and not an alias of it. */
    public String servedName(ResourceKey resource) {
        return resource.equals(bindings().byName().get(resource.name())) ? resource.name() : resource.ledgerName();
    }

    @Override
    public String read(String namespace, String name, String key) {
        return Optional.ofNullable(secrets.get(new Name(namespace, name)))
                .map(secret -> secret.values().get(key))
                .orElseThrow(() -> Secrets.missing(namespace, name, key));
    }

    private void claim(String name, String field, Manifest.Resource resource) {
        Manifest.Resource earlier = byName.putIfAbsent(new Name(resource.key().namespace(), name), resource);
        if (earlier != null) {
            throw new ManifestException("%s: %s is also that of a %s in %s: rename one"
                    .formatted(resource.location(), field, earlier.settings().kind(), earlier.file()));
        }
    }
}
