package dev.firn.operator.inject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.core.SidecarPorts;
import dev.firn.operator.SidecarConfig;
import dev.firn.operator.kubernetes.JsonPatch;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The sidecar's ports and resources for one pod: the chart's, changed by the pod's annotations and its QoS class. */
record Overrides(SidecarPorts ports, ResourceRequirements resources) {
    private static final String PORT = "firn.dev/port";

    private static final List<String> RESOURCES = List.of("cpu", "memory");
    private static final Quantity MIN_MEMORY_LIMIT = new Quantity("100Mi");

    static Overrides of(JsonNode pod, SidecarConfig config) throws Injection.DeniedException {
        ResourceRequirements chart =
                new KubernetesSerialization().unmarshal(config.sidecarResources(), ResourceRequirements.class);
        Map<String, Quantity> requests = new TreeMap<>(chart.getRequests());
        Map<String, Quantity> limits = new TreeMap<>(chart.getLimits());
        for (String name : RESOURCES) {
            Optional<Quantity> request = quantity(pod, name + "-request");
            Optional<Quantity> limit = quantity(pod, name + "-limit");
            if (request.isPresent() && limit.isPresent() && request.get().compareTo(limit.get()) > 0) {
                throw new Injection.DeniedException(
                        "annotation firn.dev/%s-request is above firn.dev/%s-limit: lower it".formatted(name, name));
            }
            // A value that is left out gives way to the one that is set.
            request.ifPresent(it -> {
                requests.put(name, it);
                limits.computeIfPresent(name, (key, was) -> Collections.max(List.of(was, it)));
            });
            limit.ifPresent(it -> {
                limits.put(name, it);
                requests.computeIfPresent(name, (key, was) -> Collections.min(List.of(was, it)));
            });
            if (isGuaranteed(pod)) {
                Quantity fallback =
                        name.equals("cpu") ? new Quantity(config.sidecarGuaranteedCpu()) : new Quantity("128Mi");
                requests.put(name, limits.computeIfAbsent(name, key -> request.orElse(fallback)));
            }
        }
        if (limits.getOrDefault("memory", MIN_MEMORY_LIMIT).compareTo(MIN_MEMORY_LIMIT) < 0) {
            throw new Injection.DeniedException(
                    "the sidecar's memory limit is %s, and it would be killed under load: set firn.dev/memory-limit to %s or more"
                            .formatted(limits.get("memory"), MIN_MEMORY_LIMIT));
        }
        return new Overrides(
                ports(pod),
                new ResourceRequirementsBuilder()
                        .withRequests(requests)
                        .withLimits(limits)
                        .build());
    }

    static SidecarPorts ports(JsonNode pod) throws Injection.DeniedException {
        String text = annotation(pod, PORT).orElse(Integer.toString(SidecarPorts.DEFAULT.http()));
        SidecarPorts ports = new SidecarPorts(text.matches("[0-9]{4,5}") ? Integer.parseInt(text) : 0);
        if (ports.http() < 1_024 || ports.http() > SidecarPorts.MAX_HTTP) {
            throw new Injection.DeniedException(
                    "annotation %s is \"%s\": use 1024 to %d".formatted(PORT, text, SidecarPorts.MAX_HTTP));
        }
        for (JsonNode container : containers(pod)
                .filter(it -> !it.path("name").asText().equals(SidecarTemplate.CONTAINER))
                .toList()) {
            for (JsonNode taken : container.path("ports")) {
                int number = taken.path("containerPort").asInt();
                if (ports.contains(number)
                        && taken.path("protocol").asText("TCP").equals("TCP")) {
                    throw new Injection.DeniedException(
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

    /** By now the API server has filled in each missing request from its limit. */
    private static boolean isGuaranteed(JsonNode pod) {
        return containers(pod)
                .allMatch(container -> RESOURCES.stream().allMatch(name -> {
                    JsonNode limit = container.at("/resources/limits/" + name);
                    JsonNode request = container.at("/resources/requests/" + name);
                    return limit.isValueNode()
                            && request.isValueNode()
                            && new Quantity(limit.asText()).compareTo(new Quantity(request.asText())) == 0;
                }));
    }

    private static Optional<Quantity> quantity(JsonNode pod, String suffix) throws Injection.DeniedException {
        Optional<String> text = annotation(pod, "firn.dev/" + suffix);
        if (text.isPresent() && !text.get().matches("(?=.*[1-9])[0-9]{1,12}(\\.[0-9]{1,3})?(m|[kMG]|[KMG]i)?")) {
            throw new Injection.DeniedException(
                    "annotation firn.dev/%s is \"%s\": write a quantity, such as 100m or 128Mi"
                            .formatted(suffix, text.get()));
        }
        return text.map(Quantity::new);
    }

    private static Optional<String> annotation(JsonNode pod, String name) {
        return Optional.ofNullable(pod.at(JsonPatch.annotation(name)).textValue())
                .map(String::strip);
    }

    private static Stream<JsonNode> containers(JsonNode pod) {
        return Stream.of("/spec/initContainers", "/spec/containers")
                .flatMap(path -> StreamSupport.stream(pod.at(path).spliterator(), false));
    }
}
