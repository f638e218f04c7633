package dev.firn.operator.inject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.core.Bindings;
import dev.firn.core.SidecarPorts;
import dev.firn.operator.kubernetes.JsonPatch;
import dev.firn.operator.kubernetes.Mirror;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/** The patch that gives a pod its sidecar. Each part is added only if missing, so it can be applied again. */
final class Injection {
    static final String LABEL = "firn.dev/injected";

    /** The pod cannot have a working sidecar. The message says what to change. */
    static final class DeniedException extends Exception {
        private static final long serialVersionUID = 1L;

        DeniedException(String message) {
            super(message);
        }
    }

    private final JsonPatch patch = new JsonPatch();

    private Injection() {}

    static JsonPatch patch(JsonNode pod, String namespace, Mirror mirror, SidecarTemplate template)
            throws DeniedException {
        JsonNode spec = pod.path("spec");
        boolean hostNetwork = spec.path("hostNetwork").asBoolean();
        boolean injected = names(spec.path("volumes")).contains(SidecarTemplate.CHECKPOINT_VOLUME)
                && names(spec.path("initContainers")).contains(SidecarTemplate.CONTAINER);
        SidecarPorts ports = Overrides.ports(pod);

        Injection injection = new Injection();
        injection.label(pod.path("metadata"));
        if (template.config().sidecarBypassesMesh()) {
            Mesh.bypass(pod.at("/metadata/annotations"), ports.status())
                    .forEach((name, value) -> injection.patch.add(JsonPatch.annotation(name), value));
        }
        // Before the sidecar is inserted, which shifts the init containers' indexes.
        List<EnvVar> env = SidecarTemplate.applicationEnv(hostNetwork, ports.http());
        injection.connect(spec, "initContainers", env);
        injection.connect(spec, "containers", env);
        if (!injected) {
            requireRoom(spec, hostNetwork);
            Bindings bindings = new Naming(mirror, namespace)
                    .bindings(pod.at(JsonPatch.annotation(Bindings.ANNOTATION)).asText());
            boolean podRunsAsRoot = spec.at("/securityContext/runAsUser").asLong(-1) == 0;
            injection.addSidecar(
                    spec,
                    template,
                    template.container(bindings, Overrides.of(pod, template.config()), hostNetwork, podRunsAsRoot));
        }
        return injection.patch;
    }

    private void addSidecar(JsonNode spec, SidecarTemplate template, Container sidecar) {
        insert("/spec/volumes", spec.path("volumes"), spec.path("volumes").size(), template.volumes());
        insert(
                "/spec/initContainers",
                spec.path("initContainers"),
                afterMesh(names(spec.path("initContainers"))),
                List.of(sidecar));
        JsonNode pullSecrets = spec.path("imagePullSecrets");
        insert(
                "/spec/imagePullSecrets",
                pullSecrets,
                pullSecrets.size(),
                template.config().sidecarPullSecrets().orElse(List.of()).stream()
                        .filter(name -> !names(pullSecrets).contains(name))
                        .map(name -> Map.of("name", name))
                        .toList());
    }

    private static void requireRoom(JsonNode spec, boolean hostNetwork) throws DeniedException {
        if (names(spec.path("containers")).contains(SidecarTemplate.CONTAINER)
                || names(spec.path("initContainers")).contains(SidecarTemplate.CONTAINER)) {
            throw new DeniedException("the container name \"" + SidecarTemplate.CONTAINER
                    + "\" is needed for Firn's sidecar: rename yours");
        }
        String dnsPolicy = spec.path("dnsPolicy").asText("ClusterFirst");
        if (dnsPolicy.equals("Default") || (hostNetwork && dnsPolicy.equals("ClusterFirst"))) {
            throw new DeniedException(
                    "spec.dnsPolicy is %s, so Firn's sidecar could not find the operator: set it to %s"
                            .formatted(dnsPolicy, hostNetwork ? "ClusterFirstWithHostNet" : "ClusterFirst"));
        }
    }

    private void label(JsonNode metadata) {
        if (metadata.hasNonNull("labels")) {
            patch.add("/metadata/labels/" + JsonPatch.escape(LABEL), "true");
        } else {
            patch.add("/metadata/labels", Map.of(LABEL, "true"));
        }
    }

    /** Gives the application's containers the socket and its address. */
    private void connect(JsonNode spec, String field, List<EnvVar> env) {
        for (int i = 0; i < spec.path(field).size(); i++) {
            JsonNode container = spec.path(field).get(i);
            String name = container.path("name").asText();
            if (name.equals(SidecarTemplate.CONTAINER) || Mesh.CONTAINERS.contains(name)) {
                continue;
            }
            String path = "/spec/" + field + "/" + i;
            List<String> defined = names(container.path("env"));
            // First, so that the container's own variables can refer to them.
            insert(
                    path + "/env",
                    container.path("env"),
                    0,
                    env.stream()
                            .filter(variable -> !defined.contains(variable.getName()))
                            .toList());
            if (!names(container.path("volumeMounts")).contains(SidecarTemplate.SOCKET_VOLUME)) {
                JsonNode mounts = container.path("volumeMounts");
                insert(path + "/volumeMounts", mounts, mounts.size(), List.of(SidecarTemplate.applicationMount()));
            }
        }
    }

    private void insert(String path, JsonNode array, int index, List<?> items) {
        if (!array.isArray() && !items.isEmpty()) {
            patch.add(path, items);
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            patch.add(path + "/" + (index + i), items.get(i));
        }
    }

    private static int afterMesh(List<String> initContainers) {
        return Mesh.CONTAINERS.stream().mapToInt(initContainers::indexOf).max().orElse(-1) + 1;
    }

    private static List<String> names(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false)
                .map(item -> item.path("name").asText())
                .toList();
    }
}
