package dev.firn.operator.inject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.operator.kubernetes.JsonPatch;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Collects changes to a pod in a JSON patch. Each change is worked out against the pod as it was admitted. */
record PodPatch(AdmittedPod pod, JsonPatch json) {
    PodPatch set(String path, Object value) {
        json.add(path, value);
        return this;
    }

    void label(Map<String, String> labels) {
        if (pod.json().path("metadata").hasNonNull("labels")) {
            labels.forEach((name, value) -> set("/metadata/labels/" + JsonPatch.escape(name), value));
        } else {
            set("/metadata/labels", labels);
        }
    }

    /** Adds an item to a comma-separated annotation, and keeps the items that it has. */
    void addToList(String annotation, String item) {
        String listed = pod.annotation(annotation).orElse("");
        if (!List.of(listed.split("\\s*,\\s*", -1)).contains(item)) {
            set(JsonPatch.annotation(annotation), listed.isEmpty() ? item : listed + "," + item);
        }
    }

    /** Removes the container's variables that Firn owns, and puts the wanted ones before the rest. */
    void replaceVariables(String containerPath, List<EnvVar> wanted, Predicate<String> isOwned) {
        Stream<JsonNode> others = pod.json()
                .at(containerPath + "/env")
                .valueStream()
                .filter(it -> !isOwned.test(it.path("name").asText()));
        set(
                containerPath + "/env",
                Stream.<Object>concat(wanted.stream(), others).toList());
    }

    /** Appends those items to an array whose names it lacks. */
    <T> void appendMissing(String path, List<T> items, Function<T, String> name) {
        List<String> present = AdmittedPod.names(pod.json().at(path));
        insert(
                path,
                present.size(),
                items.stream().filter(it -> !present.contains(name.apply(it))).toList());
    }

    void insert(String path, int index, List<?> items) {
        if (!pod.json().at(path).isArray() && !items.isEmpty()) {
            set(path, items);
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            set(path + "/" + (index + i), items.get(i));
        }
    }
}
