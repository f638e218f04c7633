package dev.firn.crds;

import dev.firn.granter.store.Mark;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;

/**
 * Converts between a ledger's widest {@link Mark} and a ConfigMap, which survives the deletion of Firn's CRDs. Every
 * later release must read this form.
 */
public final class Marks {
    public static final String KEY = "mark";

    private static final String PREFIX = "firn-mark.";

    private Marks() {}

    public static String name(ResourceKey resource) {
        return PREFIX + resource.ledgerName();
    }

    public static ResourceKey resource(ConfigMap object) {
        return ResourceKey.parse(
                object.getMetadata().getName().substring(PREFIX.length()).replace('.', '/'));
    }

    public static ConfigMap of(ResourceKey resource, Mark mark) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name(resource))
                .addToLabels(Leases.selector(resource))
                .endMetadata()
                .addToData(KEY, mark.format())
                .build();
    }

    /** Reads the ConfigMap. The stored value is empty if its text is damaged. */
    public static Stored<Optional<Mark>> stored(ConfigMap object) {
        return new Stored<>(
                object.getMetadata().getUid(),
                object.getMetadata().getResourceVersion(),
                Optional.ofNullable(object.getData().get(KEY)).flatMap(Mark::parse));
    }
}
