package dev.firn.cli.doctor;

import dev.firn.cli.cluster.PodMode;
import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/** A pod that asks for IDs, with what the webhook gave it. */
record AnnotatedPod(Pod pod) {
    String namespace() {
        return pod.getMetadata().getNamespace();
    }

    String name() {
        return pod.getMetadata().getName();
    }

    String subject() {
        return "pod " + namespace() + "/" + name();
    }

    /** Returns a sentence that tells the user how to read the holder's log. */
    String readLog() {
        return "Read: kubectl -n %s logs %s%s."
                .formatted(
                        namespace(), name(), isIn(PodMode.Sidecar) ? " -c " + KubernetesNames.SIDECAR_CONTAINER : "");
    }

    boolean isIn(PodMode mode) {
        return PodMode.of(pod).equals(Optional.of(mode));
    }

    Optional<String> variable(String name) {
        return PodMode.holders(pod).stream()
                .flatMap(it -> it.getEnv().stream())
                .filter(it -> it.getName().equals(name) && it.getValue() != null)
                .map(EnvVar::getValue)
                .findFirst();
    }

    /** Returns the resources that the pod lists by name. */
    List<ResourceKey> resources() {
        return variable("FIRN_IDS").stream()
                .flatMap(text -> Bindings.parse(text, namespace()).byName().values().stream())
                .distinct()
                .toList();
    }
}
