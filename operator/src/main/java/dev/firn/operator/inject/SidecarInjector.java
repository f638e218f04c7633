package dev.firn.operator.inject;

import static dev.firn.operator.inject.AdmittedPod.names;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import dev.firn.operator.cache.ContainerBounds;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;

/** Adds the sidecar to a pod, or brings the one that it has up to date. */
record SidecarInjector(AdmittedPod pod, PodPatch patch, HolderTemplate holder) {
    void inject(Bindings bindings, ContainerBounds bounds) throws DeniedException {
        SidecarPorts ports = pod.ports();
        if (holder.config().sidecarBypassesMesh()) {
            ServiceMesh.INBOUND_BYPASS.forEach(name -> patch.addToList(name, Integer.toString(ports.status())));
        }
        // This comes before the sidecar is inserted, because that shifts the indexes of the init containers.
        addSocketAccess(SidecarTemplate.applicationEnv(pod.hostNetwork(), ports.http()));
        patch.appendMissing(
                "/spec/imagePullSecrets",
                holder.config().sidecarPullSecrets().orElse(List.of()).stream()
                        .map(LocalObjectReference::new)
                        .toList(),
                LocalObjectReference::getName);

        Container sidecar = SidecarTemplate.container(holder, bindings, pod, ports);
        if (pod.sidecarIndex().isPresent()) {
            renewSidecar("/spec/initContainers/" + pod.sidecarIndex().getAsInt(), sidecar);
        } else {
            requireCompatiblePod();
            addSidecar(sidecar, new SidecarResources(pod, holder.config(), bounds));
        }
    }

    private void addSidecar(Container sidecar, SidecarResources resources) throws DeniedException {
        ResourceRequirements requirements = resources.requirements();
        patch.appendMissing("/spec/volumes", SidecarTemplate.volumes(), Volume::getName);
        patch.insert(
                "/spec/initContainers",
                afterMesh(names(pod.spec().path("initContainers"))),
                List.of(sidecar.edit().withResources(requirements).build()));
        resources.raisedPodResources(requirements).forEach(patch::set);
    }

    /**
     * Updates an existing sidecar. Other webhooks' changes stay, such as an image from a registry mirror, unless the
     * sidecar could not start with them.
     */
    private void renewSidecar(String path, Container wanted) {
        patch.replaceVariables(path, wanted.getEnv(), name -> name.startsWith("FIRN_"));
        boolean fromThisInstallation = pod.json()
                .at(path + "/env")
                .valueStream()
                .anyMatch(it -> it.path("value").asText().equals(holder.caPem()));
        if (!fromThisInstallation) {
            patch.set(path + "/image", wanted.getImage()).set(path + "/imagePullPolicy", wanted.getImagePullPolicy());
        }
        if (holder.config().sidecarBypassesMesh()) {
            // Istio points every probe at its own agent, which may start only after the sidecar has passed one.
            patch.set(path + "/startupProbe", wanted.getStartupProbe())
                    .set(path + "/livenessProbe", wanted.getLivenessProbe())
                    .set(path + "/lifecycle", wanted.getLifecycle());
        }
    }

    private void requireCompatiblePod() throws DeniedException {
        if (names(pod.spec().path("containers")).contains(KubernetesNames.SIDECAR_CONTAINER)
                || names(pod.spec().path("initContainers")).contains(KubernetesNames.SIDECAR_CONTAINER)) {
            throw new DeniedException("the container name \"" + KubernetesNames.SIDECAR_CONTAINER
                    + "\" is needed for Firn's sidecar: rename yours");
        }
        if (pod.hasCheckpointVolume()) {
            throw new DeniedException(
                    "the pod was set up for the embedded mode before: create it from its original manifest, or set %s to %s"
                            .formatted(KubernetesNames.MODE, KubernetesNames.EMBEDDED_MODE));
        }
    }

    /** Gives the application's containers the socket and its address. */
    private void addSocketAccess(List<EnvVar> env) {
        pod.applicationContainers().forEach((path, container) -> {
            List<String> defined = names(container.path("env"));
            // Firn's variables go first, so that the container's own can refer to them.
            patch.insert(
                    path + "/env",
                    0,
                    env.stream()
                            .filter(variable -> !defined.contains(variable.getName()))
                            .toList());
            patch.appendMissing(
                    path + "/volumeMounts", List.of(SidecarTemplate.applicationMount()), VolumeMount::getName);
        });
    }

    private static int afterMesh(List<String> initContainers) {
        return ServiceMesh.CONTAINERS.stream()
                        .mapToInt(initContainers::indexOf)
                        .max()
                        .orElse(-1)
                + 1;
    }
}
