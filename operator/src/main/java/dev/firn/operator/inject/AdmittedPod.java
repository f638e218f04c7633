package dev.firn.operator.inject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import dev.firn.operator.kubernetes.JsonPatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A pod under admission. It stays JSON, so that fields which this release does not know survive. */
record AdmittedPod(JsonNode json) {
    static final String PORT = "firn.dev/port";

    static List<String> names(JsonNode array) {
        return array.valueStream().map(item -> item.path("name").asText()).toList();
    }

    JsonNode spec() {
        return json.path("spec");
    }

    Optional<String> annotation(String name) {
        return Optional.ofNullable(json.at(JsonPatch.annotation(name)).textValue())
                .map(String::strip);
    }

    /** Returns whether the pod asks for the embedded mode, and denies it if it names an unknown mode. */
    boolean isEmbedded() throws DeniedException {
        String mode = annotation(KubernetesNames.MODE).orElse(KubernetesNames.SIDECAR_MODE);
        if (!List.of(KubernetesNames.SIDECAR_MODE, KubernetesNames.EMBEDDED_MODE)
                .contains(mode)) {
            throw new DeniedException(
                    "annotation %s is \"%s\": use %s or %s. A pod that calls a gateway needs none of Firn's annotations"
                            .formatted(
                                    KubernetesNames.MODE,
                                    mode,
                                    KubernetesNames.SIDECAR_MODE,
                                    KubernetesNames.EMBEDDED_MODE));
        }
        return mode.equals(KubernetesNames.EMBEDDED_MODE);
    }

    /** Returns the containers and the init containers, without Firn's sidecar. */
    Stream<JsonNode> containers() {
        return Stream.of("initContainers", "containers")
                .flatMap(field -> spec().path(field).valueStream())
                .filter(container -> !container.path("name").asText().equals(KubernetesNames.SIDECAR_CONTAINER));
    }

    /** Returns the containers and init containers that may draw IDs, by their JSON paths. */
    Map<String, JsonNode> applicationContainers() {
        Map<String, JsonNode> byPath = new LinkedHashMap<>();
        for (String field : List.of("initContainers", "containers")) {
            List<String> names = names(spec().path(field));
            for (int i = 0; i < names.size(); i++) {
                if (!ServiceMesh.CONTAINERS.contains(names.get(i))) {
                    byPath.put("/spec/" + field + "/" + i, spec().path(field).get(i));
                }
            }
        }
        sidecarIndex().ifPresent(index -> byPath.remove("/spec/initContainers/" + index));
        return byPath;
    }

    /** Returns the sidecar's index among the init containers, if the pod has been injected already. */
    OptionalInt sidecarIndex() {
        int index = names(spec().path("initContainers")).indexOf(KubernetesNames.SIDECAR_CONTAINER);
        return index >= 0 && names(spec().path("volumes")).contains(SidecarTemplate.SOCKET_VOLUME)
                ? OptionalInt.of(index)
                : OptionalInt.empty();
    }

    boolean hasCheckpointVolume() {
        return names(spec().path("volumes")).contains(HolderTemplate.CHECKPOINT_VOLUME);
    }

    boolean hostNetwork() {
        return spec().path("hostNetwork").asBoolean();
    }

    String dnsPolicy() {
        return spec().path("dnsPolicy").asText("ClusterFirst");
    }

    boolean runsAsRoot() {
        return spec().at("/securityContext/runAsUser").asLong(-1) == 0;
    }

    /**
     * OpenShift names the policy that admitted a pod before any webhook sees it. A policy that allows seccomp profiles
     * has set one by then, and one that does not, such as {@code anyuid}, would refuse a sidecar that has one.
     */
    boolean maySetSeccompProfile() {
        return annotation("openshift.io/scc").isEmpty()
                || Stream.concat(Stream.of(spec()), containers())
                        .anyMatch(it -> it.at("/securityContext/seccompProfile").isObject());
    }

    /** Returns the sidecar's ports, and denies the pod if one of its own containers uses any of them. */
    SidecarPorts ports() throws DeniedException {
        String text = annotation(PORT).orElse(Integer.toString(SidecarPorts.DEFAULT.http()));
        SidecarPorts ports = new SidecarPorts(text.matches("[0-9]{4,5}") ? Integer.parseInt(text) : 0);
        if (ports.http() < 1_024 || ports.http() > SidecarPorts.MAX_HTTP) {
            throw new DeniedException(
                    "annotation %s is \"%s\": use 1024 to %d".formatted(PORT, text, SidecarPorts.MAX_HTTP));
        }
        for (JsonNode container : containers().toList()) {
            for (JsonNode taken : container.path("ports")) {
                int number = taken.path("containerPort").asInt();
                if (ports.contains(number)
                        && taken.path("protocol").asText("TCP").equals("TCP")) {
                    throw new DeniedException(
                            "container %s has port %d, and Firn's sidecar needs %d to %d: move the sidecar with the annotation %s"
                                    .formatted(
                                            container.path("name").asText(),
                                            number,
                                            ports.http(),
                                            ports.redis(),
                                            PORT));
                }
            }
        }
        return ports;
    }
}
