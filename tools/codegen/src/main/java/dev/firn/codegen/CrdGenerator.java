package dev.firn.codegen;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.KubectlColumn;
import dev.firn.crds.LayoutSpec;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolSpec;
import dev.firn.crds.SpecFields;
import dev.firn.model.Bindings;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import io.fabric8.crdv2.generator.CustomResourceInfo;
import io.fabric8.crdv2.generator.ResolvingContext;
import io.fabric8.crdv2.generator.v1.CustomResourceHandler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinitionBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates a CRD from its Java type with Fabric8's generator, and adds what Fabric8's annotations cannot express. Fabric8's
 * Maven plugin has no hook for such additions, so this class calls the library behind that plugin.
 */
final class CrdGenerator {
    static final List<Class<? extends HasMetadata>> TYPES =
            List.of(IdGenerator.class, SegmentPool.class, IdLedger.class);

    private CrdGenerator() {}

    static String yaml(CustomResourceDefinition definition) {
        return "# Generated from the Java types in crds/. Do not edit.\n"
                + new KubernetesSerialization().asYaml(definition).replaceFirst("^---\n", "");
    }

    static JSONSchemaProps schema(CustomResourceDefinition definition) {
        return definition.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema();
    }

    static CustomResourceDefinition generate(Class<? extends HasMetadata> type) {
        CustomResourceHandler handler = new CustomResourceHandler();
        handler.handle(CustomResourceInfo.fromClass(type), ResolvingContext.defaultResolvingContext(false));
        CustomResourceDefinition definition = (CustomResourceDefinition)
                handler.finish().findFirst().orElseThrow().getKey();
        // Helm and Argo CD must keep the CRDs. Deleting them deletes the ledgers, which record what was issued.
        definition
                .getMetadata()
                .setAnnotations(new TreeMap<>(Map.of(
                        "helm.sh/resource-policy", "keep",
                        "argocd.argoproj.io/sync-options", "Prune=false,Delete=false")));

        CustomResourceDefinitionVersion version =
                definition.getSpec().getVersions().get(0);
        version.setAdditionalPrinterColumns(Stream.of(type.getAnnotationsByType(KubectlColumn.class))
                .map(column -> new CustomResourceColumnDefinitionBuilder()
                        .withName(column.name())
                        .withJsonPath(column.path())
                        .withType(column.type())
                        .withPriority(column.wide() ? 1 : null)
                        .build())
                .toList());

        JSONSchemaProps root = schema(definition);
        root.setDescription(
                requireNonNull(type.getAnnotation(JsonClassDescription.class)).value());
        JSONSchemaProps spec = requireNonNull(root.getProperties().get("spec"));
        if (FirnResource.class.isAssignableFrom(type)) {
            spec.setDescription("Every field is optional.");
            spec.setDefault(JsonNodeFactory.instance.objectNode());
            requireNonNull(root.getProperties().get("status"))
                    .setDescription("Derived from the ledger and the Leases.");
        } else {
            spec.setDescription("The allocation state. It is not in status, which restores drop.");
            root.setRequired(List.of("spec"));
            root.getProperties().remove("status");
            version.setSubresources(null);
        }
        addConstraints("spec", spec);
        return definition;
    }

    private static void addConstraints(String name, JSONSchemaProps schema) {
        if (name.equals("epoch")) {
            schema.setPattern(SpecFields.TIME_SYNTAX + "|" + LayoutSpec.MILLISECONDS_SYNTAX);
            schema.setXKubernetesValidations(List.of(new ValidationRuleBuilder()
                    .withRule("type(self) == int ? self >= 100000000000 && self <= 9999999999999 : true")
                    .withMessage(LayoutSpec.EPOCH_FORMS)
                    .build()));
        } else if (Boolean.TRUE.equals(schema.getXKubernetesIntOrString())) {
            int min = name.equals("above") ? 0 : 1;
            schema.setPattern(min == 0 ? "^[0-9]{1,19}$" : "^0*[1-9][0-9]{0,18}$");
            schema.setMaxLength(19L);
            schema.setXKubernetesValidations(List.of(new ValidationRuleBuilder()
                    .withRule("type(self) == int ? self >= %d && self <= %d : size(self) < 19 || self <= '%d'"
                            .formatted(min, SegmentPoolSpec.MAX_UNQUOTED, Long.MAX_VALUE))
                    .withMessage("use %d to %d, in quotes if above %d"
                            .formatted(min, Long.MAX_VALUE, SegmentPoolSpec.MAX_UNQUOTED))
                    .build()));
        }
        if (name.equals("allowedNamespaces")) {
            schema.getItems().getSchema().setPattern(FirnResource.LABEL_SYNTAX);
        }
        if (name.equals("aliases")) {
            schema.getItems().getSchema().setPattern(Bindings.NAME_SYNTAX);
        }
        schema.getXKubernetesValidations().forEach(rule -> rule.setRule(expandPlaceholders(rule.getRule())));
        schema.getProperties().forEach(CrdGenerator::addConstraints);
    }

    /** Replaces a CEL rule's placeholders with lookup tables, since CEL has no shift operator and knows no presets. */
    private static String expandPlaceholders(String rule) {
        Map<String, Function<Layout, Integer>> widths = Map.of(
                "timestampBits",
                Layout::timestampBits,
                "workerBits",
                Layout::workerBits,
                "sequenceBits",
                Layout::sequenceBits);
        String powers = IntStream.rangeClosed(0, 30)
                .mapToObj(bits -> 1 << bits)
                .toList()
                .toString();
        return Pattern.compile("\\$\\{(\\w+Bits) of ([\\w.]+)}")
                .matcher(withAddedShardBits(rule)
                        .replace("${powers of two}", powers)
                        .replace("${highest ID of self.encoding}", byWidth(highest -> highest))
                        .replace(
                                "${bits of self.encoding}",
                                byWidth(highest -> Long.SIZE - 1 - Long.numberOfLeadingZeros(highest + 1))))
                .replaceAll(match -> "(has($2.$1) ? $2.$1 : %s[has($2.preset) ? $2.preset : 'Default'])"
                        .formatted(Stream.of(Preset.values())
                                .map(preset -> "'%s': %d"
                                        .formatted(
                                                preset,
                                                requireNonNull(widths.get(match.group(1)))
                                                        .apply(preset.layout())))
                                .collect(Collectors.joining(", ", "{", "}"))));
    }

    /** Returns a lookup, by the encoding's format and width, of a function of the highest ID that fits them. */
    private static String byWidth(LongUnaryOperator ofHighestId) {
        return Stream.of(Format.values())
                .map(format -> "'%s': %s"
                        .formatted(
                                format,
                                IntStream.rangeClosed(0, Format.MAX_CHARS)
                                        .mapToObj(width -> ofHighestId.applyAsLong(format.highest(width)))
                                        .toList()))
                .collect(Collectors.joining(", ", "{", "}[self.encoding.format][self.encoding.width]"));
    }

    /** Shard bits widen a layout only if sequenceBits is set, since they otherwise come out of the preset's. */
    private static String withAddedShardBits(String rule) {
        return rule.replaceAll(
                "\\$\\{added shardBits of ([\\w.]+)}",
                "(has($1.shardBits) && has($1.sequenceBits) ? $1.shardBits : 0)");
    }
}
