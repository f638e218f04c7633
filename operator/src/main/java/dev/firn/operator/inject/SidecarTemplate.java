package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import dev.firn.operator.config.SidecarConfig;
import dev.firn.operator.grant.PodAuthenticator;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Lifecycle;
import io.fabric8.kubernetes.api.model.LifecycleBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;

/** The container, volumes and variables that are added to a pod. All pass Pod Security {@code restricted}. */
record SidecarTemplate(SidecarConfig config, String caPem) {
    static final String SOCKET_VOLUME = "firn-socket";
    static final String CHECKPOINT_VOLUME = "firn-checkpoint";

    private static final String TOKEN_VOLUME = "firn-token";
    private static final String SOCKET_DIR = "/var/run/firn";

    private static final String CHECKPOINT_DIR = "/var/run/firn-checkpoint";
    private static final long IMAGE_UID = 65532;

    /** A pod that waits for a workerId is not broken, so it gets a day before the kubelet restarts its sidecar. */
    private static final int STARTUP_SECONDS = 86_400;

    static List<EnvVar> applicationEnv(boolean hostNetwork, int port) {
        EnvVar socket = variable("FIRN_SOCKET", SOCKET_DIR + "/firn.sock");
        return hostNetwork ? List.of(socket) : List.of(socket, variable("FIRN_URL", "http://127.0.0.1:" + port));
    }

    /** The mount is read-only, so that a container can connect to the socket but cannot replace it. */
    static VolumeMount applicationMount() {
        return mount(SOCKET_VOLUME, SOCKET_DIR, true);
    }

    List<Volume> volumes() {
        Volume token = new VolumeBuilder()
                .withName(TOKEN_VOLUME)
                .withNewProjected()
                .addNewSource()
                .withNewServiceAccountToken(PodAuthenticator.AUDIENCE, 3_600L, "token")
                .endSource()
                .endProjected()
                .build();
        return List.of(inMemory(SOCKET_VOLUME), inMemory(CHECKPOINT_VOLUME), token);
    }

    /**
     * Builds the sidecar, without its CPU and memory. It has no readiness probe, so that an outage of the operator
     * takes no pod out of its Service.
     */
    Container container(Bindings bindings, AdmittedPod pod, SidecarPorts ports) {
        int statusPort = ports.status();
        return new ContainerBuilder()
                .withName(KubernetesNames.SIDECAR_CONTAINER)
                .withImage(config.sidecarImage())
                .withImagePullPolicy(config.sidecarPullPolicy())
                .withRestartPolicy("Always")
                .withEnv(env(bindings, ports.http(), pod))
                .addNewPort()
                .withName(KubernetesNames.SIDECAR_STATUS_PORT)
                .withContainerPort(statusPort)
                .endPort()
                .withVolumeMounts(
                        mount(SOCKET_VOLUME, SOCKET_DIR, false),
                        mount(CHECKPOINT_VOLUME, CHECKPOINT_DIR, false),
                        mount(TOKEN_VOLUME, "/var/run/secrets/firn.dev", true))
                .withStartupProbe(probe("/startupz", statusPort, 1, STARTUP_SECONDS))
                .withLivenessProbe(probe("/livez", statusPort, 30, 3))
                .withLifecycle(preStop(statusPort))
                .withSecurityContext(restricted(pod))
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .build();
    }

    private List<EnvVar> env(Bindings bindings, int port, AdmittedPod pod) {
        // A pod with its own DNS settings may have no search domains.
        String host = pod.dnsPolicy().equals("None") ? config.qualifiedServiceHost() : config.serviceHost();
        List<EnvVar> env = new ArrayList<>(List.of(
                variable("FIRN_IDS", bindings.format()),
                variable(KubernetesNames.SIDECAR_PORT_VARIABLE, Integer.toString(port)),
                variable("FIRN_OPERATOR_URL", "https://" + host + ":" + KubernetesNames.GRANT_PORT),
                variable(KubernetesNames.SIDECAR_CA_VARIABLE, caPem),
                podField("FIRN_POD_UID", "metadata.uid"),
                // A restored or cloned volume holds another pod's checkpoint, from which this one would repeat IDs.
                variable("FIRN_CHECKPOINT_DIR", CHECKPOINT_DIR + "/$(FIRN_POD_UID)")));
        if (pod.hostNetwork()) {
            // The pod's loopback interface is the node's, so any other host-network pod could draw IDs there.
            env.add(variable("FIRN_SOCKETS_ONLY", "true"));
        }
        config.chronyRelayPort().ifPresent(relayPort -> {
            env.add(podField("FIRN_NODE_IP", "status.hostIP"));
            env.add(variable("FIRN_CHRONY_RELAY", "$(FIRN_NODE_IP):" + relayPort));
        });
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

    private static Volume inMemory(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .withMedium("Memory")
                .withSizeLimit(new Quantity("8Mi"))
                .endEmptyDir()
                .build();
    }

    private static VolumeMount mount(String name, String path, boolean readOnly) {
        return new VolumeMountBuilder()
                .withName(name)
                .withMountPath(path)
                .withReadOnly(readOnly)
                .build();
    }

    private static EnvVar variable(String name, String value) {
        return new EnvVarBuilder().withName(name).withValue(value).build();
    }

    private static EnvVar podField(String name, String path) {
        return new EnvVarBuilder()
                .withName(name)
                .withNewValueFrom()
                .withNewFieldRef("v1", path)
                .endValueFrom()
                .build();
    }
}
