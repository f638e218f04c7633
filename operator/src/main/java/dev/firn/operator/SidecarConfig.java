package dev.firn.operator;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The part of the operator's settings that shapes an injected sidecar. */
public interface SidecarConfig {
    /** The name of the chart's Service. Running sidecars know it, so it never changes. */
    String SERVICE = "firn-operator";

    /** The Service's port for sidecars. It is Firn's alone, so a mesh can be told to leave it be. */
    int GRANT_PORT = 7414;

    /** The operator's own, which also holds the Leases. */
    String namespace();

    String sidecarImage();

    String sidecarPullPolicy();

    /** A container's {@code resources}, as JSON. */
    String sidecarResources();

    /** Its CPU request and limit in a Guaranteed pod, unless a limit is set. */
    String sidecarGuaranteedCpu();

    Optional<List<String>> sidecarPullSecrets();

    boolean sidecarBypassesMesh();

    /** Set if the chrony relay runs on every node. */
    OptionalInt chronyRelayPort();

    default String serviceHost() {
        return SERVICE + "." + namespace() + ".svc";
    }
}
