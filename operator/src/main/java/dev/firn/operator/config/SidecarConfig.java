package dev.firn.operator.config;

import dev.firn.model.KubernetesNames;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The part of the operator's settings that shapes an injected sidecar. */
public interface SidecarConfig {
    /** The operator's namespace, which also holds the Leases. */
    String namespace();

    /** The DNS suffix of every Service, such as {@code cluster.local}. */
    String clusterDomain();

    String sidecarImage();

    String sidecarPullPolicy();

    /** The sidecar container's {@code resources}, as JSON. */
    String sidecarResources();

    /** The sidecar's CPU limit where one is required and none is set: in a Guaranteed pod, or under a quota. */
    String sidecarGuaranteedCpu();

    Optional<List<String>> sidecarPullSecrets();

    boolean sidecarBypassesMesh();

    /** The chrony relay's port, which is set only if the relay runs on every node. */
    OptionalInt chronyRelayPort();

    /** Returns the Service's short name. A pod resolves it by its search domains, whatever the cluster's domain is. */
    default String serviceHost() {
        return KubernetesNames.OPERATOR + "." + namespace() + ".svc";
    }

    default String qualifiedServiceHost() {
        return serviceHost() + "." + clusterDomain();
    }
}
