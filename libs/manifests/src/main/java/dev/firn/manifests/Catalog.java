package dev.firn.manifests;

import static java.util.Objects.requireNonNull;

import dev.firn.granter.ledger.NameRegistry;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Secrets;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The resources and Secrets that a set of manifest files declares. */
public final class Catalog implements Secrets {
    private record Name(String namespace, String name) {}

    private final Map<ResourceKey, Manifest.Resource> resources = new LinkedHashMap<>();
    private final Map<Name, Manifest.Secret> secrets = new HashMap<>();

    /** Throws {@link ManifestException} if two resources have a name or an alias in common. */
    Catalog(List<Manifest> manifests) {
        NameRegistry names = new NameRegistry();
        for (Manifest manifest : manifests) {
            if (manifest instanceof Manifest.Resource resource) {
                add(resource, names);
            } else if (manifest instanceof Manifest.Secret secret) {
                secrets.put(new Name(secret.namespace(), secret.name()), secret);
            }
        }
    }

    public List<Manifest.Resource> resources() {
        return List.copyOf(resources.values());
    }

    public Map<ResourceKey, Settings> settings() {
        Map<ResourceKey, Settings> settings = new LinkedHashMap<>();
        resources.forEach((key, resource) -> settings.put(key, resource.settings()));
        return settings;
    }

    /** Binds each name and alias as it is, or as {@code namespace.name} if another namespace has it too. */
    public Bindings bindings() {
        Map<Name, Manifest.Resource> byName = new LinkedHashMap<>();
        resources.forEach((key, resource) -> byName.put(new Name(key.namespace(), key.name()), resource));
        resources.forEach((key, resource) -> resource.settings()
                .common()
                .aliases()
                .forEach(alias -> byName.put(new Name(key.namespace(), alias), resource)));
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

    /** Returns the name under which {@link #bindings} serves the resource itself, as opposed to one of its aliases. */
    public String servedName(ResourceKey resource) {
        return resource.equals(bindings().byName().get(resource.name())) ? resource.name() : resource.ledgerName();
    }

    @Override
    public String read(String namespace, String name, String key) {
        return Optional.ofNullable(secrets.get(new Name(namespace, name)))
                .map(secret -> secret.values().get(key))
                .orElseThrow(() -> Secrets.missing(namespace, name, key));
    }

    private void add(Manifest.Resource resource, NameRegistry names) {
        ResourceKey key = resource.key();
        if (resources.containsKey(key)) {
            throw nameTaken(resource, key.name(), key);
        }
        // A manifest's position stands in for its creation time, so the earlier of two manifests owns a name.
        Declaration declaration = Declaration.of(resource.settings().kind(), "", resources.size(), resource.spec());
        names.findConflict(key, declaration).ifPresent(conflict -> {
            throw nameTaken(resource, conflict.name(), conflict.owner());
        });
        names.put(key, List.of(declaration), Optional.empty());
        resources.put(key, resource);
    }

    private ManifestException nameTaken(Manifest.Resource resource, String name, ResourceKey ownerKey) {
        Manifest.Resource owner = requireNonNull(resources.get(ownerKey));
        String field = name.equals(resource.key().name()) ? "metadata.name" : "spec.aliases entry " + name;
        return new ManifestException("%s: %s is also that of a %s in %s: rename one"
                .formatted(resource.location(), field, owner.settings().kind(), owner.file()));
    }
}
