package dev.firn.sidecar.keys;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A bounded set whose members belong to groups. When it is full, the largest group gives up its oldest member, so that no
 * group can keep a smaller one out.
 */
final class FairSet<T> {
    private final int max;
    private final Map<Object, Set<T>> byGroup = new HashMap<>();
    private final Map<T, Object> groups = new HashMap<>();

    FairSet(int max) {
        this.max = max;
    }

    /** Adds one that is not yet a member, and returns the member that had to leave for it. */
    Optional<T> add(Object group, T member) {
        Optional<T> evicted = groups.size() < max
                ? Optional.empty()
                : byGroup.values().stream()
                        .max(Comparator.comparingInt(Set::size))
                        .map(largest -> largest.iterator().next());
        evicted.ifPresent(this::remove);
        groups.put(member, group);
        byGroup.computeIfAbsent(group, first -> new LinkedHashSet<>()).add(member);
        return evicted;
    }

    void remove(T member) {
        Object group = groups.remove(member);
        if (group != null) {
            byGroup.computeIfPresent(
                    group, (same, members) -> members.remove(member) && members.isEmpty() ? null : members);
        }
    }

    int sizeOf(Object group) {
        return byGroup.getOrDefault(group, Set.of()).size();
    }

    List<T> members() {
        return List.copyOf(groups.keySet());
    }
}
