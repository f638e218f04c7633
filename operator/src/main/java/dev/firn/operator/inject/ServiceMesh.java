package dev.firn.operator.inject;

import dev.firn.model.KubernetesNames;
import java.util.Map;
import java.util.Set;

/** What the webhook must know about Istio and Linkerd, so that Firn's sidecar can start in their pods. */
final class ServiceMesh {
    /** Firn's sidecar starts after these init containers, since it cannot reach the operator before they run. */
    static final Set<String> CONTAINERS = Set.of(
            "istio-init",
            "istio-validation",
            "istio-proxy",
            "linkerd-init",
            "linkerd-network-validator",
            "linkerd-proxy");

    private ServiceMesh() {}

    /**
     * Returns the annotations that route grants and probes around the mesh, each with the port that it must list. A
     * proxy that is not a native sidecar starts after Firn's sidecar, but traffic is redirected to it before then.
     */
    static Map<String, Integer> bypassedPorts(int statusPort) {
        return Map.of(
                "traffic.sidecar.istio.io/excludeOutboundPorts",
                KubernetesNames.GRANT_PORT,
                "traffic.sidecar.istio.io/excludeInboundPorts",
                statusPort,
                "config.linkerd.io/skip-outbound-ports",
                KubernetesNames.GRANT_PORT,
                "config.linkerd.io/skip-inbound-ports",
                statusPort);
    }
}
