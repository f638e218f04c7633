package dev.firn.operator.inject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.operator.cache.ContainerBounds;
import dev.firn.operator.config.SidecarConfig;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Decides the sidecar's CPU and memory. It starts from the chart's values, and then applies the pod's annotations, the
 * pod's QoS class and the namespace's bounds, in that order.
 */
record SidecarResources(AdmittedPod pod, SidecarConfig config, ContainerBounds bounds) {
    private static final List<String> RESOURCES = List.of("cpu", "memory");
    private static final Quantity DEFAULT_MEMORY_LIMIT = new Quantity("128Mi");
    private static final Quantity MIN_MEMORY_LIMIT = new Quantity("100Mi");

    /** The request and the limit for either CPU or memory. */
    private record Amounts(Optional<Quantity> request, Optional<Quantity> limit) {}

    ResourceRequirements requirements() throws DeniedException {
        ResourceRequirements chart =
                new KubernetesSerialization().unmarshal(config.sidecarResources(), ResourceRequirements.class);
        Map<String, Quantity> requests = new TreeMap<>(chart.getRequests());
        Map<String, Quantity> limits = new TreeMap<>(chart.getLimits());
        for (String name : RESOURCES) {
            Amounts amounts = bounded(name, annotated(name, new Amounts(at(requests, name), at(limits, name))));
            amounts.request.ifPresent(it -> requests.put(name, it));
            amounts.limit.ifPresent(it -> limits.put(name, it));
        }
        if (limits.getOrDefault("memory", MIN_MEMORY_LIMIT).compareTo(MIN_MEMORY_LIMIT) < 0) {
            boolean capped =
                    bounds.max().getOrDefault("memory", MIN_MEMORY_LIMIT).compareTo(MIN_MEMORY_LIMIT) < 0;
            throw new DeniedException(
                    "the sidecar's memory limit is %s, and it would be killed under load: set %s to %s or more"
                            .formatted(
                                    limits.get("memory"),
                                    capped ? "the max memory of the namespace's LimitRange" : "firn.dev/memory-limit",
                                    MIN_MEMORY_LIMIT));
        }
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    /**
     * Returns new values for the pod-level {@code spec.resources}, by JSON path. Each is raised by the sidecar's share,
     * so that the application keeps all that it had.
     */
    Map<String, Quantity> raisedPodResources(ResourceRequirements sidecar) {
        Map<String, Quantity> raised = new TreeMap<>();
        for (String name : RESOURCES) {
            Optional<Quantity> limit = at(sidecar.getLimits(), name);
            Optional<Quantity> request = at(sidecar.getRequests(), name);
            Map.of("requests", request.or(() -> limit), "limits", limit.or(() -> request))
                    .forEach((field, share) -> stated(pod.spec(), field, name)
                            .flatMap(was -> share.map(was::add))
                            .ifPresent(sum -> raised.put("/spec/resources/" + field + "/" + name, sum)));
        }
        return raised;
    }

    private Amounts annotated(String name, Amounts chart) throws DeniedException {
        Optional<Quantity> request = annotation(name + "-request");
        Optional<Quantity> limit = annotation(name + "-limit");
        if (request.isPresent() && limit.isPresent() && request.get().compareTo(limit.get()) > 0) {
            throw new DeniedException(
                    "annotation firn.dev/%s-request is above firn.dev/%s-limit: lower it".formatted(name, name));
        }
        // If only one of the two is annotated, the chart's value for the other is moved to fit it.
        Amounts amounts = new Amounts(
                request.or(() -> chart.request.map(it -> atMost(it, limit))),
                limit.or(() -> chart.limit.map(it -> atLeast(it, request))));
        if (isGuaranteed()) {
            Optional<Quantity> both = amounts.limit.or(() -> request).or(() -> Optional.of(defaultLimit(name)));
            return new Amounts(both, both);
        }
        return amounts;
    }

    private Amounts bounded(String name, Amounts wanted) {
        Optional<Quantity> limit = wanted.limit
                .or(() ->
                        Optional.of(atLeast(defaultLimit(name), wanted.request)).filter(it -> bounds.needsLimit(name)))
                .map(it -> clamp(name, it));
        Optional<Quantity> minByRatio = limit.flatMap(it -> at(bounds.maxRatio(), name)
                .map(ratio -> new Quantity(it.getNumericalAmount()
                        .divide(ratio.getNumericalAmount(), name.equals("cpu") ? 3 : 0, RoundingMode.UP)
                        .toPlainString())));
        Optional<Quantity> request = wanted.request
                .or(() -> Optional.of(limit.orElse(defaultLimit(name))).filter(it -> bounds.needsRequest(name)))
                .map(it -> atLeast(clamp(name, it), minByRatio));
        return new Amounts(request, limit);
    }

    private Quantity clamp(String name, Quantity value) {
        return atMost(atLeast(value, at(bounds.min(), name)), at(bounds.max(), name));
    }

    private Quantity defaultLimit(String name) {
        return name.equals("cpu") ? new Quantity(config.sidecarGuaranteedCpu()) : DEFAULT_MEMORY_LIMIT;
    }

    /**
     * If a pod has pod-level resources, they alone decide its QoS class. The API server has already filled in each
     * missing request.
     */
    private boolean isGuaranteed() {
        boolean podLevel = pod.spec()
                .path("resources")
                .valueStream()
                .anyMatch(field -> RESOURCES.stream().anyMatch(field::has));
        return (podLevel ? Stream.of(pod.spec()) : pod.containers())
                .allMatch(owner -> RESOURCES.stream()
                        .allMatch(name -> stated(owner, "limits", name)
                                .flatMap(limit -> stated(owner, "requests", name)
                                        .filter(request -> request.compareTo(limit) == 0))
                                .isPresent()));
    }

    private Optional<Quantity> annotation(String suffix) throws DeniedException {
        Optional<String> text = pod.annotation("firn.dev/" + suffix);
        if (text.isPresent() && !text.get().matches("(?=.*[1-9])[0-9]{1,12}(\\.[0-9]{1,3})?(m|[kMG]|[KMG]i)?")) {
            throw new DeniedException("annotation firn.dev/%s is \"%s\": write a quantity, such as 100m or 128Mi"
                    .formatted(suffix, text.get()));
        }
        return text.map(Quantity::new);
    }

    private static Optional<Quantity> stated(JsonNode owner, String field, String name) {
        return Optional.of(owner.path("resources").path(field).path(name))
                .filter(JsonNode::isValueNode)
                .map(it -> new Quantity(it.asText()));
    }

    private static Optional<Quantity> at(Map<String, Quantity> values, String name) {
        return Optional.ofNullable(values.get(name));
    }

    private static Quantity atLeast(Quantity value, Optional<Quantity> least) {
        return least.filter(it -> it.compareTo(value) > 0).orElse(value);
    }

    private static Quantity atMost(Quantity value, Optional<Quantity> most) {
        return most.filter(it -> it.compareTo(value) < 0).orElse(value);
    }
}
