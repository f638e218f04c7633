package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.List;

/** Sets a pod up for the embedded mode. It adds no container, and gives each of the pod's own what a holder needs. */
record EmbeddedInjector(AdmittedPod pod, PodPatch patch, HolderTemplate holder) {
    private static final List<String> SIDECAR_ANNOTATIONS = List.of(
            AdmittedPod.PORT,
            "firn.dev/cpu-request",
            "firn.dev/cpu-limit",
            "firn.dev/memory-request",
            "firn.dev/memory-limit");

    void inject(Bindings bindings) throws DeniedException {
        requireNoSidecar();
        patch.appendMissing("/spec/volumes", HolderTemplate.volumes(), Volume::getName);
        pod.applicationContainers().forEach((path, container) -> {
            // Containers may run as different users, so each makes its own folder directly in the volume.
            List<EnvVar> env = new ArrayList<>(
                    holder.env(bindings, pod, "-" + container.path("name").asText()));
            env.add(HolderTemplate.variable("FIRN_MODE", KubernetesNames.EMBEDDED_MODE));
            List<String> owned = env.stream().map(EnvVar::getName).toList();
            // A restored pod has another installation's values, and perhaps a relay that this cluster lacks.
            patch.replaceVariables(
                    path, env, name -> owned.contains(name) || HolderTemplate.RELAY_VARIABLES.contains(name));
            patch.appendMissing(path + "/volumeMounts", HolderTemplate.mounts(), VolumeMount::getName);
        });
    }

    private void requireNoSidecar() throws DeniedException {
        if (pod.sidecarIndex().isPresent()) {
            throw new DeniedException(
                    "the pod has Firn's sidecar already: create it from its original manifest, or remove the annotation "
                            + KubernetesNames.MODE);
        }
        for (String annotation : SIDECAR_ANNOTATIONS) {
            if (pod.annotation(annotation).isPresent()) {
                throw new DeniedException("annotation %s is for the sidecar, and with %s: %s there is none: remove it"
                        .formatted(annotation, KubernetesNames.MODE, KubernetesNames.EMBEDDED_MODE));
            }
        }
    }
}
