package dev.firn.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdGeneratorSpec;
import dev.firn.crds.SegmentPoolSpec;
import dev.firn.granter.store.Declaration;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one parsed document into resources, as strictly as the API server would. */
final class ManifestReader {
    private static final String API_VERSION = FirnResource.GROUP + "/" + FirnResource.VERSION;
    private static final Set<String> TOP_FIELDS = Set.of("apiVersion", "kind", "metadata", "spec", "status");

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> Stream.of(CoercionInputShape.Integer, CoercionInputShape.Float, CoercionInputShape.Boolean)
                            .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
            .build();

    private ManifestReader() {}

    static List<Manifest> read(Path file, Object document) {
        try {
            return read(file, STRICT.<JsonNode>valueToTree(document));
        } catch (IllegalArgumentException notJson) {
            throw new ManifestException(file + ": is not a Kubernetes manifest: " + notJson.getMessage());
        }
    }

    private static List<Manifest> read(Path file, JsonNode object) {
        String kind = object.path("kind").asText();
        String apiVersion = object.path("apiVersion").asText();
        if (kind.endsWith("List") && object.has("items")) {
            List<Manifest> items = new ArrayList<>();
            object.get("items").forEach(item -> items.addAll(read(file, item)));
            return items;
        }
        if (kind.equals("Secret") && apiVersion.equals("v1")) {
            return List.of(secret(file, object));
        }
        boolean knownKind = Stream.of(Kind.values()).anyMatch(it -> it.name().equals(kind));
        if (!kind.isEmpty() && !knownKind && !apiVersion.startsWith(FirnResource.GROUP + "/")) {
            return List.of();
        }
        try {
            if (!knownKind) {
                throw new InvalidSpecException("kind", "is \"" + kind + "\": use IdGenerator or SegmentPool");
            }
            if (!apiVersion.equals(API_VERSION)) {
                throw new InvalidSpecException("apiVersion", "is \"" + apiVersion + "\": use " + API_VERSION);
            }
            object.fieldNames().forEachRemaining(field -> requireKnown(TOP_FIELDS, field, field));
            return List.of(new Manifest.Resource(
                    file, key(object.path("metadata")), spec(Kind.valueOf(kind), object.get("spec"))));
        } catch (InvalidSpecException invalid) {
            String subject = (kind + " " + object.at("/metadata/name").asText("")).strip();
            throw new ManifestException(file + ": " + (subject.isEmpty() ? "" : subject + ": ") + invalid.getMessage());
        }
    }

    private static Manifest secret(Path file, JsonNode object) {
        String name = object.at("/metadata/name").asText();
        Map<String, String> values = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : object.path("data").properties()) {
            try {
                values.put(
                        entry.getKey(),
                        new String(
                                Base64.getDecoder()
                                        .decode(entry.getValue().asText().replaceAll("\\s", "")),
                                UTF_8));
            } catch (IllegalArgumentException notBase64) {
                throw new ManifestException("%s: Secret %s: data.%s is not Base64: encode it, or move it to stringData"
                        .formatted(file, name, entry.getKey()));
            }
        }
        for (Map.Entry<String, JsonNode> entry : object.path("stringData").properties()) {
            if (!entry.getValue().isTextual()) {
                throw new ManifestException("%s: Secret %s: stringData.%s must be text: put it in quotes"
                        .formatted(file, name, entry.getKey()));
            }
            values.put(entry.getKey(), entry.getValue().textValue());
        }
        return new Manifest.Secret(object.at("/metadata/namespace").asText("default"), name, values);
    }

    private static ResourceKey key(JsonNode metadata) {
        ObjectMeta meta = requireNonNullElse(bind("metadata", metadata, ObjectMeta.class), new ObjectMeta());
        meta.getAdditionalProperties()
                .keySet()
                .forEach(field ->
                        requireKnown(Set.of("name", "namespace", "labels", "annotations"), field, "metadata." + field));
        return new ResourceKey(
                label("metadata.namespace", requireNonNullElse(meta.getNamespace(), "default")),
                label("metadata.name", requireNonNullElse(meta.getName(), "")));
    }

    private static String label(String field, String text) {
        if (!ResourceKey.isLabel(text)) {
            throw new InvalidSpecException(
                    field, "is \"" + text + "\": use 1 to 63 lower-case letters, digits and inner hyphens");
        }
        return text;
    }

    private static Declaration.Valid spec(Kind kind, @Nullable JsonNode spec) {
        return switch (kind) {
            case IdGenerator -> IdGeneratorSpec.validate(bind("spec", spec, IdGeneratorSpec.class), ClusterShare.WHOLE);
            case SegmentPool -> SegmentPoolSpec.validate(bind("spec", spec, SegmentPoolSpec.class), ClusterShare.WHOLE);
        };
    }

    private static <T> @Nullable T bind(String root, @Nullable JsonNode node, Class<T> type) {
        try {
            return node == null || node.isMissingNode() ? null : STRICT.treeToValue(node, type);
        } catch (UnrecognizedPropertyException unknown) {
            throw unknownField(path(root, unknown), unknown.getKnownPropertyIds());
        } catch (MismatchedInputException mismatch) {
            throw new InvalidSpecException(path(root, mismatch), "must be " + describe(mismatch.getTargetType()));
        } catch (JsonProcessingException other) {
            throw new InvalidSpecException(
                    other instanceof JsonMappingException located ? path(root, located) : root,
                    "is not valid: " + other.getOriginalMessage());
        }
    }

    private static void requireKnown(Set<String> known, String field, String path) {
        if (!known.contains(field)) {
            throw unknownField(path, known);
        }
    }

    private static InvalidSpecException unknownField(String path, Collection<?> known) {
        return new InvalidSpecException(
                path,
                "is not a known field: use one of "
                        + known.stream().map(String::valueOf).sorted().collect(Collectors.joining(", ")));
    }

    private static String path(String root, JsonMappingException failure) {
        return failure.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining("", root, ""));
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == null || type.isRecord() || type == ObjectMeta.class || Map.class.isAssignableFrom(type)) {
            return "a set of fields, indented beneath it";
        } else if (type.isEnum()) {
            return "one of " + Arrays.toString(type.getEnumConstants());
        } else if (type == Integer.class) {
            return "a whole number, without quotes";
        } else if (type == IntOrString.class) {
            return "a whole number, in quotes if above " + SegmentPoolSpec.MAX_UNQUOTED;
        } else if (type == Boolean.class) {
            return "true or false, without quotes";
        }
        return Collection.class.isAssignableFrom(type) ? "a list" : "text, in quotes if it looks like a number";
    }
}
