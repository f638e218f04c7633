package dev.firn.cli.cluster;

import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which process of a pod holds its grants. */
public enum PodMode {
    Sidecar,
    Embedded,
    Gateway;

    /** Returns the mode that the webhook set the pod up for, or empty if it did not see the pod. */
    public static Optional<PodMode> of(Pod pod) {
        if (KubernetesNames.EMBEDDED_MODE.equals(pod.getMetadata().getLabels().get(KubernetesNames.MODE))) {
            boolean isGateway = pod.getSpec().getContainers().stream()
                    .anyMatch(it -> it.getArgs().indexOf("gateway") == 0
                            && it.getPorts().stream()
                                    .anyMatch(port -> port.getContainerPort() == SidecarPorts.DEFAULT.http()));
            return holders(pod).isEmpty() ? Optional.empty() : Optional.of(isGateway ? Gateway : Embedded);
        }
        return pod.getSpec().getInitContainers().stream()
                .filter(it -> it.getName().equals(KubernetesNames.SIDECAR_CONTAINER))
                .map(it -> Sidecar)
                .findAny();
    }

    /** Returns the containers that the webhook let ask the operator for grants. */
    public static List<Container> holders(Pod pod) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .filter(it ->
                        it.getEnv().stream().map(EnvVar::getName).anyMatch(KubernetesNames.SIDECAR_CA_VARIABLE::equals))
                .toList();
    }
}
