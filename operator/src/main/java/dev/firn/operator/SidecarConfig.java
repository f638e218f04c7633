package dev.firn.operator;

import java.util.OptionalInt;

/** The part of the operator's settings that shapes an injected sidecar. */
public interface SidecarConfig {
    /** The name of the chart's Service. Running sidecars know it, so it never changes. */
    String SERVICE = "firn-operator";

    /** The operator's own, which also holds the Leases. */
    String namespace();

    String sidecarImage();

    String sidecarPullPolicy();

    /** A container's {@code resources}, as JSON. */
    String sidecarResources();

    /** Set if the chrony relay runs on every node. */
    OptionalInt chronyRelayPort();

    default String serviceHost() {
        return SERVICE + "." + namespace() + ".svc";
    }
}
