package dev.firn.operator.inject;

import static dev.firn.operator.inject.AdmittedPod.names;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.operator.kubernetes.ContainerBounds;
import dev.firn.operator.kubernetes.JsonPatch;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The patch that gives a pod its sidecar. A pod may have one already: the API server calls again after other webhooks,
 * and a backup tool restores pods as it saved them. Then the patch adds what is missing and renews what is outdated.
 */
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

    private final AdmittedPod pod;
    private final SidecarTemplate template;

    private Injection(AdmittedPod pod, SidecarTemplate template) {
        this.pod = pod;
        this.template = template;
    }

    static JsonPatch patch(AdmittedPod pod, Naming naming, ContainerBounds bounds, SidecarTemplate template)
            throws DeniedException {
        SidecarPorts ports = pod.ports();
        Injection injection = new Injection(pod, template);
        injection.label(pod.json().path("metadata"));
        injection.annotate(ports);
        // Before the sidecar is inserted, which shifts the init containers' indexes.
        List<EnvVar> env = SidecarTemplate.applicationEnv(pod.hostNetwork(), ports.http());
        injection.connect(pod.spec(), "initContainers", env);
        injection.connect(pod.spec(), "containers", env);
        injection.addPullSecrets();

        Container sidecar = template.container(
                naming.bindings(pod.annotation(Bindings.ANNOTATION).orElse("")), pod, ports);
        if (pod.sidecarIndex().isPresent()) {
            injection.renewSidecar("/spec/initContainers/" + pod.sidecarIndex().getAsInt(), sidecar);
        } else {
            injection.requireRoom();
            injection.addSidecar(sidecar, new SidecarResources(pod, template.config(), bounds));
        }
        return injection.patch;
    }

    private void addSidecar(Container sidecar, SidecarResources resources) throws DeniedException {
        JsonNode volumes = pod.spec().path("volumes");
        JsonNode initContainers = pod.spec().path("initContainers");
        ResourceRequirements requirements = resources.requirements();
        insert("/spec/volumes", volumes, volumes.size(), template.volumes());
        insert(
                "/spec/initContainers",
                initContainers,
                afterMesh(names(initContainers)),
                List.of(sidecar.edit().withResources(requirements).build()));
        resources.podLevelWith(requirements).forEach(patch::add);
    }

    /** What other webhooks have changed stays, such as an image from a mirror, unless the sidecar cannot start with it. */
    private void renewSidecar(String path, Container wanted) {
        JsonNode env = pod.json().at(path + "/env");
        Stream<JsonNode> others =
                env.valueStream().filter(it -> !it.path("name").asText().startsWith("FIRN_"));
        patch.add(
                path + "/env",
                Stream.<Object>concat(wanted.getEnv().stream(), others).toList());
        boolean fromThisInstallation =
                env.valueStream().anyMatch(it -> it.path("value").asText().equals(template.caPem()));
        if (!fromThisInstallation) {
            patch.add(path + "/image", wanted.getImage()).add(path + "/imagePullPolicy", wanted.getImagePullPolicy());
        }
        if (template.config().sidecarBypassesMesh()) {
            // Istio points every probe at its own agent, which may start only after the sidecar has passed one.
            patch.add(path + "/startupProbe", wanted.getStartupProbe())
                    .add(path + "/livenessProbe", wanted.getLivenessProbe())
                    .add(path + "/lifecycle", wanted.getLifecycle());
        }
    }

    private void addPullSecrets() {
        JsonNode pullSecrets = pod.spec().path("imagePullSecrets");
        insert(
                "/spec/imagePullSecrets",
                pullSecrets,
                pullSecrets.size(),
                template.config().sidecarPullSecrets().orElse(List.of()).stream()
                        .filter(name -> !names(pullSecrets).contains(name))
                        .map(name -> Map.of("name", name))
                        .toList());
    }

    private void requireRoom() throws DeniedException {
        if (names(pod.spec().path("containers")).contains(SidecarTemplate.CONTAINER)
                || names(pod.spec().path("initContainers")).contains(SidecarTemplate.CONTAINER)) {
            throw new DeniedException("the container name \"" + SidecarTemplate.CONTAINER
                    + "\" is needed for Firn's sidecar: rename yours");
        }
        if (pod.dnsPolicy().equals("Default")
                || (pod.hostNetwork() && pod.dnsPolicy().equals("ClusterFirst"))) {
            throw new DeniedException(
                    "spec.dnsPolicy is %s, so Firn's sidecar could not find the operator: set it to %s"
                            .formatted(
                                    pod.dnsPolicy(), pod.hostNetwork() ? "ClusterFirstWithHostNet" : "ClusterFirst"));
        }
    }

    private void annotate(SidecarPorts ports) {
        // A checkpoint holds scrambling keys, and is of no use to another pod.
        addToList("backup.velero.io/backup-volumes-excludes", SidecarTemplate.CHECKPOINT_VOLUME);
        if (template.config().sidecarBypassesMesh()) {
            Mesh.bypassedPorts(ports.status()).forEach((name, port) -> addToList(name, port.toString()));
        }
    }

    /** Keeps what the annotation lists already. */
    private void addToList(String annotation, String item) {
        String listed = pod.annotation(annotation).orElse("");
        if (!List.of(listed.split("\\s*,\\s*", -1)).contains(item)) {
            patch.add(JsonPatch.annotation(annotation), listed.isEmpty() ? item : listed + "," + item);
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
}
