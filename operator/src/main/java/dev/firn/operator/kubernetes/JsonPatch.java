package dev.firn.operator.kubernetes;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An RFC 6902 patch. It touches only the paths that it names, so fields that Firn does not know survive. */
public final class JsonPatch {
    private final List<Map<String, Object>> operations = new ArrayList<>();

    public static String annotation(String name) {
        return "/metadata/annotations/" + escape(name);
    }

    public static String escape(String key) {
        return key.replace("~", "~0").replace("/", "~1");
    }

    /** Adds an operation that sets a field, or inserts into an array. */
    public JsonPatch add(String path, Object value) {
        operations.add(Map.of("op", "add", "path", path, "value", value));
        return this;
    }

    public JsonPatch test(String path, Object value) {
        operations.add(Map.of("op", "test", "path", path, "value", value));
        return this;
    }

    public String toJson(KubernetesSerialization serialization) {
        return serialization.asJson(operations);
    }

    public <T> T applyTo(Resource<T> object, KubernetesClient client) {
        return object.patch(PatchContext.of(PatchType.JSON), toJson(client.getKubernetesSerialization()));
    }
}
