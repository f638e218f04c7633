package dev.firn.e2e.harness;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/** Imitates a backup tool such as Velero, which restores objects by creating them again. */
public final class Backups {
    private Backups() {}

    /** Removes the object's UID and version. The API server itself drops the status of an object that it creates. */
    public static <T extends HasMetadata> T asRestored(T object) {
        object.setMetadata(new ObjectMetaBuilder()
                .withName(object.getMetadata().getName())
                .withNamespace(object.getMetadata().getNamespace())
                .withLabels(object.getMetadata().getLabels())
                .withAnnotations(object.getMetadata().getAnnotations())
                .build());
        return object;
    }
}
