package dev.firn.operator.inject;

import static dev.firn.operator.inject.HolderTemplate.mount;
import static dev.firn.operator.inject.HolderTemplate.variable;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Lifecycle;
import io.fabric8.kubernetes.api.model.LifecycleBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The container, volumes and variables of a pod with the sidecar. All pass Pod Security {@code restricted}. */
final class SidecarTemplate {
    static final String SOCKET_VOLUME = "firn-socket";
    private static final String SOCKET_DIR = "/var/run/firn";
    private static final long IMAGE_UID = 65532;

    /** A pod that waits for a workerId is not broken, so it gets a day before the kubelet restarts its sidecar. */
    private static final int STARTUP_SECONDS = 86_400;

    private SidecarTemplate() {}

    static List<EnvVar> applicationEnv(boolean hostNetwork, int port) {
        EnvVar socket = variable("FIRN_SOCKET", SOCKET_DIR + "/firn.sock");
        return hostNetwork ? List.of(socket) : List.of(socket, variable("FIRN_URL", "http://127.0.0.1:" + port));
    }

    /** The mount is read-only, so that a container can connect to the socket but cannot replace it. */
    static VolumeMount applicationMount() {
        return mount(SOCKET_VOLUME, SOCKET_DIR, true);
    }

    static List<Volume> volumes() {
        return Stream.concat(Stream.of(HolderTemplate.inMemory(SOCKET_VOLUME)), HolderTemplate.volumes().stream())
                .toList();
    }

    /**
     * Builds the sidecar, without its CPU and memory. It has no readiness probe, so that an outage of the operator
     * takes no pod out of its Service.
     */
    static Container container(HolderTemplate holder, Bindings bindings, AdmittedPod pod, SidecarPorts ports) {
        int statusPort = ports.status();
        return new ContainerBuilder()
                .withName(KubernetesNames.SIDECAR_CONTAINER)
                .withImage(holder.config().sidecarImage())
                .withImagePullPolicy(holder.config().sidecarPullPolicy())
                .withRestartPolicy("Always")
                .withEnv(env(holder, bindings, ports.http(), pod))
                .addNewPort()
                .withName(KubernetesNames.SIDECAR_STATUS_PORT)
                .withContainerPort(statusPort)
                .endPort()
                .withVolumeMounts(mount(SOCKET_VOLUME, SOCKET_DIR, false))
                .addAllToVolumeMounts(HolderTemplate.mounts())
                .withStartupProbe(probe("/startupz", statusPort, 1, STARTUP_SECONDS))
                .withLivenessProbe(probe("/livez", statusPort, 30, 3))
                .withLifecycle(preStop(statusPort))
                .withSecurityContext(restricted(pod))
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .build();
    }

    private static List<EnvVar> env(HolderTemplate holder, Bindings bindings, int port, AdmittedPod pod) {
        List<EnvVar> env = new ArrayList<>(holder.env(bindings, pod, ""));
        env.add(variable(KubernetesNames.SIDECAR_PORT_VARIABLE, Integer.toString(port)));
        if (pod.hostNetwork()) {
            // The pod's loopback interface is the node's, so any other host-network pod could draw IDs there.
            env.add(variable("FIRN_SOCKETS_ONLY", "true"));
        }
        return env;
    }

    /** The UID is left to the image or the platform, unless the pod would make it root. */
    private static SecurityContext restricted(AdmittedPod pod) {
        return new SecurityContextBuilder()
                .withRunAsNonRoot(true)
                .withRunAsUser(pod.runsAsRoot() ? IMAGE_UID : null)
                .withReadOnlyRootFilesystem(true)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withSeccompProfile(pod.maySetSeccompProfile() ? new SeccompProfile(null, "RuntimeDefault") : null)
                .build();
    }

    private static Probe probe(String path, int port, int periodSeconds, int failureThreshold) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(path)
                .withNewPort(port)
                .endHttpGet()
                .withPeriodSeconds(periodSeconds)
                .withTimeoutSeconds(5)
                .withFailureThreshold(failureThreshold)
                .build();
    }

    /**
     * The hook tells the sidecar that its pod has begun to terminate. The sidecar then connects to the operator, since
     * it may later be left only 2 seconds to release its workerIds.
     */
    private static Lifecycle preStop(int port) {
        return new LifecycleBuilder()
                .withNewPreStop()
                .withNewHttpGet()
                .withPath("/prestop")
                .withNewPort(port)
                .endHttpGet()
                .endPreStop()
                .build();
    }
}
