package dev.firn.operator.inject;

import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.operator.config.SidecarConfig;
import dev.firn.operator.grant.PodAuthenticator;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;

/** The volumes and variables that a holder needs, whether it is the sidecar or the application's own process. */
record HolderTemplate(SidecarConfig config, String caPem) {
    static final String CHECKPOINT_VOLUME = "firn-checkpoint";

    private static final String NODE_IP_VARIABLE = "FIRN_NODE_IP";
    private static final String RELAY_VARIABLE = "FIRN_CHRONY_RELAY";

    /** A holder gets these variables only where the chrony relay runs. */
    static final List<String> RELAY_VARIABLES = List.of(NODE_IP_VARIABLE, RELAY_VARIABLE);

    private static final String CHECKPOINT_DIR = "/var/run/firn-checkpoint";
    private static final String TOKEN_VOLUME = "firn-token";
    private static final String TOKEN_DIR = "/var/run/secrets/firn.dev";

    static List<Volume> volumes() {
        Volume token = new VolumeBuilder()
                .withName(TOKEN_VOLUME)
                .withNewProjected()
                .addNewSource()
                .withNewServiceAccountToken(PodAuthenticator.AUDIENCE, 3_600L, "token")
                .endSource()
                .endProjected()
                .build();
        return List.of(inMemory(CHECKPOINT_VOLUME), token);
    }

    static List<VolumeMount> mounts() {
        return List.of(mount(CHECKPOINT_VOLUME, CHECKPOINT_DIR, false), mount(TOKEN_VOLUME, TOKEN_DIR, true));
    }

    /** Returns a holder's variables. Its checkpoint folder is named by the pod's UID and then the suffix. */
    List<EnvVar> env(Bindings bindings, AdmittedPod pod, String folderSuffix) {
        // A pod with its own DNS settings may have no search domains.
        String host = pod.dnsPolicy().equals("None") ? config.qualifiedServiceHost() : config.serviceHost();
        List<EnvVar> env = new ArrayList<>(List.of(
                variable("FIRN_IDS", bindings.format()),
                variable("FIRN_OPERATOR_URL", "https://" + host + ":" + KubernetesNames.GRANT_PORT),
                variable(KubernetesNames.SIDECAR_CA_VARIABLE, caPem),
                variable("FIRN_TOKEN_FILE", TOKEN_DIR + "/token"),
                podField("FIRN_POD_UID", "metadata.uid"),
                // A restored or cloned volume holds another pod's checkpoint, from which this one would repeat IDs.
                variable("FIRN_CHECKPOINT_DIR", CHECKPOINT_DIR + "/$(FIRN_POD_UID)" + folderSuffix)));
        config.chronyRelayPort().ifPresent(relayPort -> {
            env.add(podField(NODE_IP_VARIABLE, "status.hostIP"));
            env.add(variable(RELAY_VARIABLE, "$(" + NODE_IP_VARIABLE + "):" + relayPort));
        });
        return env;
    }

    static Volume inMemory(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .withMedium("Memory")
                .withSizeLimit(new Quantity("8Mi"))
                .endEmptyDir()
                .build();
    }

    static VolumeMount mount(String name, String path, boolean readOnly) {
        return new VolumeMountBuilder()
                .withName(name)
                .withMountPath(path)
                .withReadOnly(readOnly)
                .build();
    }

    static EnvVar variable(String name, String value) {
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
