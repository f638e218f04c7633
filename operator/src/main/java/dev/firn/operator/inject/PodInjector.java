package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.operator.cache.ContainerBounds;
import dev.firn.operator.kubernetes.JsonPatch;
import java.util.Map;

/**
 * Builds the patch that lets a pod get IDs. It does what both modes need, and leaves the rest to {@link
 * SidecarInjector} or {@link EmbeddedInjector}.
 *
 * <p>A pod may be set up already, because the API server calls again after other webhooks, and because a backup tool
 * restores pods as it saved them. The patch then adds what is missing and replaces what is outdated.
 */
final class PodInjector {
    private PodInjector() {}

    static JsonPatch patch(AdmittedPod pod, BindingResolver resolver, ContainerBounds bounds, HolderTemplate holder)
            throws DeniedException {
        boolean embedded = pod.isEmbedded();
        Bindings bindings = resolver.bindings(pod.annotation(Bindings.ANNOTATION)
                .orElseThrow(() -> new DeniedException(
                        "annotation %s needs the annotation %s beside it: list the pod's resources there, or remove %1$s"
                                .formatted(KubernetesNames.MODE, Bindings.ANNOTATION))));
        requireClusterDns(pod);

        PodPatch patch = new PodPatch(pod, new JsonPatch());
        // A checkpoint holds scrambling keys, and is of no use to another pod.
        patch.addToList("backup.velero.io/backup-volumes-excludes", HolderTemplate.CHECKPOINT_VOLUME);
        if (holder.config().sidecarBypassesMesh()) {
            ServiceMesh.OUTBOUND_BYPASS.forEach(
                    name -> patch.addToList(name, Integer.toString(KubernetesNames.GRANT_PORT)));
        }
        if (embedded) {
            patch.label(Map.of(
                    KubernetesNames.INJECTED_LABEL, "true", KubernetesNames.MODE, KubernetesNames.EMBEDDED_MODE));
            new EmbeddedInjector(pod, patch, holder).inject(bindings);
        } else {
            patch.label(Map.of(KubernetesNames.INJECTED_LABEL, "true"));
            new SidecarInjector(pod, patch, holder).inject(bindings, bounds);
        }
        return patch.json();
    }

    private static void requireClusterDns(AdmittedPod pod) throws DeniedException {
        if (pod.dnsPolicy().equals("Default")
                || (pod.hostNetwork() && pod.dnsPolicy().equals("ClusterFirst"))) {
            throw new DeniedException("spec.dnsPolicy is %s, so the pod could not find Firn's operator: set it to %s"
                    .formatted(pod.dnsPolicy(), pod.hostNetwork() ? "ClusterFirstWithHostNet" : "ClusterFirst"));
        }
    }
}
