package dev.firn.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.firn.crds.SpecFields;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Renders {@code docs/reference.md}, which has a table of fields for each CRD. */
final class ReferencePage {
    private ReferencePage() {}

    static String render(List<CustomResourceDefinition> definitions) {
        StringBuilder page = new StringBuilder("""
                # Reference

                Every field of `firn.dev/v1alpha1`, generated from the CRDs. `kubectl explain` shows the same.
                [Resources](resources.md) explains how they fit together. A `number` is an integer, or digits in quotes.
                """);
        for (CustomResourceDefinition definition : definitions) {
            JSONSchemaProps root = CrdGenerator.schema(definition);
            page.append("\n## %s\n\n%s\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n"
                    .formatted(definition.getSpec().getNames().getKind(), root.getDescription()));
            appendRows("", root, page);
        }
        return page.toString();
    }

    private static void appendRows(String path, JSONSchemaProps parent, StringBuilder page) {
        new TreeMap<>(parent.getProperties()).forEach((name, field) -> {
            boolean required = !path.isEmpty() && parent.getRequired().contains(name);
            String defaultValue =
                    field.getDefault() == null || field.getDefault().isObject()
                            ? ""
                            : "`" + field.getDefault().asText() + "`";
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(path + name, type(field), required ? "required" : defaultValue, field.getDescription()));
            // A ledger's settings field is a copy of a spec, whose fields are listed under its own kind.
            if (!name.equals("settings")) {
                appendRows(path + name + ".", field, page);
            }
        });
    }

    private static String type(JSONSchemaProps field) {
        if (!field.getEnum().isEmpty()) {
            return field.getEnum().stream()
                    .map(value -> "`" + value.asText() + "`")
                    .collect(Collectors.joining(", "));
        }
        if (field.getMaximum() != null) {
            return "integer, %d to %d"
                    .formatted(
                            field.getMinimum().longValue(), field.getMaximum().longValue());
        }
        if (field.getPattern() != null && field.getPattern().contains(SpecFields.TIME_SYNTAX + "|")) {
            return "string or number";
        }
        return requireNonNullElse(field.getType(), "number");
    }
}
