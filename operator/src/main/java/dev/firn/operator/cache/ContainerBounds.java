package dev.firn.operator.cache;

import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a namespace's LimitRanges and ResourceQuotas require of each container. The maps' keys are compute resources,
 * such as {@code cpu}.
 *
 * @param maxRatio the highest allowed ratio of a limit to its request
 * @param quotas what the quotas count, such as {@code limits.cpu}. Every container must state those values.
 */
public record ContainerBounds(
        Map<String, Quantity> min, Map<String, Quantity> max, Map<String, Quantity> maxRatio, Set<String> quotas) {
    public static final ContainerBounds NONE = new ContainerBounds(Map.of(), Map.of(), Map.of(), Set.of());

    public static ContainerBounds of(LimitRange range) {
        return range.getSpec().getLimits().stream()
                .filter(item -> item.getType().equals("Container"))
                .map(item ->
                        new ContainerBounds(item.getMin(), item.getMax(), item.getMaxLimitRequestRatio(), Set.of()))
                .reduce(NONE, ContainerBounds::and);
    }

    public static ContainerBounds of(ResourceQuota quota) {
        return new ContainerBounds(
                Map.of(),
                Map.of(),
                Map.of(),
                Set.copyOf(quota.getSpec().getHard().keySet()));
    }

    /** Returns the bounds that satisfy both these and the other. */
    public ContainerBounds and(ContainerBounds other) {
        return new ContainerBounds(
                merge(min, other.min, BinaryOperator.maxBy(Comparator.naturalOrder())),
                merge(max, other.max, BinaryOperator.minBy(Comparator.naturalOrder())),
                merge(maxRatio, other.maxRatio, BinaryOperator.minBy(Comparator.naturalOrder())),
                Stream.concat(quotas.stream(), other.quotas.stream()).collect(Collectors.toSet()));
    }

    public boolean needsLimit(String resource) {
        return quotas.contains("limits." + resource) || max.containsKey(resource) || maxRatio.containsKey(resource);
    }

    public boolean needsRequest(String resource) {
        return quotas.contains("requests." + resource) || quotas.contains(resource) || min.containsKey(resource);
    }

    private static Map<String, Quantity> merge(
            Map<String, Quantity> one, Map<String, Quantity> other, BinaryOperator<Quantity> stricter) {
        Map<String, Quantity> merged = new HashMap<>(one);
        other.forEach((resource, value) -> merged.merge(resource, value, stricter));
        return merged;
    }
}
