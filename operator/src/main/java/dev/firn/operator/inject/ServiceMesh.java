package dev.firn.operator.inject;

import java.util.List;
import java.util.Set;

/** What the webhook must know about Istio and Linkerd, so that their pods can reach the operator. */
final class ServiceMesh {
    /** Firn's sidecar starts after these init containers, since it cannot reach the operator before they run. */
    static final Set<String> CONTAINERS = Set.of(
            "istio-init",
            "istio-validation",
            "istio-proxy",
            "linkerd-init",
            "linkerd-network-validator",
            "linkerd-proxy");

    /**
     * These annotations list the ports to which a pod connects around the mesh. A proxy that is not a native sidecar
     * starts after Firn's sidecar and after every init container, but traffic is redirected to it before then.
     */
    static final List<String> OUTBOUND_BYPASS =
            List.of("traffic.sidecar.istio.io/excludeOutboundPorts", "config.linkerd.io/skip-outbound-ports");

    /** These annotations list the pod's ports that are reached around the mesh, as the sidecar's probes must be. */
    static final List<String> INBOUND_BYPASS =
            List.of("traffic.sidecar.istio.io/excludeInboundPorts", "config.linkerd.io/skip-inbound-ports");

    private ServiceMesh() {}
}
