package dev.firn.operator.inject;

import static dev.firn.operator.inject.AdmittedPod.names;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import dev.firn.operator.cache.ContainerBounds;
import dev.firn.operator.kubernetes.JsonPatch;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds the patch that gives a pod its sidecar.
 *
 * <p>A pod may have a sidecar already, because the API server calls again after other webhooks, and because a backup
 * tool restores pods as it saved them. The patch then adds what is missing and replaces what is outdated.
 */
final class SidecarInjector {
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

    private SidecarInjector(AdmittedPod pod, SidecarTemplate template) {
        this.pod = pod;
        this.template = template;
    }

    static JsonPatch patch(AdmittedPod pod, BindingResolver resolver, ContainerBounds bounds, SidecarTemplate template)
            throws DeniedException {
        SidecarPorts ports = pod.ports();
        SidecarInjector injector = new SidecarInjector(pod, template);
        injector.label(pod.json().path("metadata"));
        injector.annotate(ports);
        // This comes before the sidecar is inserted, because that shifts the indexes of the init containers.
        List<EnvVar> env = SidecarTemplate.applicationEnv(pod.hostNetwork(), ports.http());
        injector.addSocketAccess(pod.spec(), "initContainers", env);
        injector.addSocketAccess(pod.spec(), "containers", env);
        injector.addPullSecrets();

        Container sidecar = template.container(
                resolver.bindings(pod.annotation(Bindings.ANNOTATION).orElse("")), pod, ports);
        if (pod.sidecarIndex().isPresent()) {
            injector.renewSidecar("/spec/initContainers/" + pod.sidecarIndex().getAsInt(), sidecar);
        } else {
            injector.requireCompatiblePod();
            injector.addSidecar(sidecar, new SidecarResources(pod, template.config(), bounds));
        }
        return injector.patch;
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
        resources.raisedPodResources(requirements).forEach(patch::add);
    }

    /**
     * Updates an existing sidecar. Other webhooks' changes stay, such as an image from a registry mirror, unless the
     * sidecar could not start with them.
     */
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

    private void requireCompatiblePod() throws DeniedException {
        if (names(pod.spec().path("containers")).contains(KubernetesNames.SIDECAR_CONTAINER)
                || names(pod.spec().path("initContainers")).contains(KubernetesNames.SIDECAR_CONTAINER)) {
            throw new DeniedException("the container name \"" + KubernetesNames.SIDECAR_CONTAINER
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
            ServiceMesh.bypassedPorts(ports.status()).forEach((name, port) -> addToList(name, port.toString()));
        }
    }

    /** Adds an item to a comma-separated annotation, and keeps the items that it has. */
    private void addToList(String annotation, String item) {
        String listed = pod.annotation(annotation).orElse("");
        if (!List.of(listed.split("\\s*,\\s*", -1)).contains(item)) {
            patch.add(JsonPatch.annotation(annotation), listed.isEmpty() ? item : listed + "," + item);
        }
    }

    private void label(JsonNode metadata) {
        if (metadata.hasNonNull("labels")) {
            patch.add("/metadata/labels/" + JsonPatch.escape(KubernetesNames.INJECTED_LABEL), "true");
        } else {
            patch.add("/metadata/labels", Map.of(KubernetesNames.INJECTED_LABEL, "true"));
        }
    }

    /** Gives the application's containers the socket and its address. */
    private void addSocketAccess(JsonNode spec, String field, List<EnvVar> env) {
        for (int i = 0; i < spec.path(field).size(); i++) {
            JsonNode container = spec.path(field).get(i);
            String name = container.path("name").asText();
            if (name.equals(KubernetesNames.SIDECAR_CONTAINER) || ServiceMesh.CONTAINERS.contains(name)) {
                continue;
            }
            String path = "/spec/" + field + "/" + i;
            List<String> defined = names(container.path("env"));
            // Firn's variables go first, so that the container's own can refer to them.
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
        return ServiceMesh.CONTAINERS.stream()
                        .mapToInt(initContainers::indexOf)
                        .max()
                        .orElse(-1)
                + 1;
    }
}
