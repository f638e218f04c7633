package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.firn.granter.store.Declaration;
import dev.firn.model.encoding.Template;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value =
                "!has(self.leaseDuration) || (duration(self.leaseDuration) >= duration('10s') && duration(self.leaseDuration) <= duration('1h'))",
        fieldPath = ".leaseDuration",
        message = "use 10s to 1h")
@ValidationRule(
        value = "!has(self.workers) || [has(self.workers.min) ? self.workers.min : 0,"
                + " has(self.workers.max) ? self.workers.max : 0].max()"
                + " < ${powers of two}[has(self.layout) ? ${workerBits of self.layout} : 10]",
        fieldPath = ".workers",
        message = "does not fit layout.workerBits (the preset's unless set): lower it or raise workerBits")
@ValidationRule(
        value =
                "!has(self.encoding) || !has(self.encoding.scramble) || has(self.encoding.scramble.min) || !has(self.above) || int(self.above) == 0",
        fieldPath = ".encoding.scramble.min",
        message = EncodingSpec.MIN_REMEDY)
@ValidationRule(
        value =
                "!has(self.encoding) || !has(self.encoding.template) || !self.encoding.template.matches('[{](yyyy|MM|dd)[}]')",
        fieldPath = ".encoding.template",
        message = Template.DATE_REMEDY)
@ValidationRule(
        value = EncodingSpec.HAS_NO_WIDTH + " || ${bits of self.encoding} >= (!has(self.layout) ? 63"
                + " : ${timestampBits of self.layout} + ${workerBits of self.layout} + ${sequenceBits of self.layout}"
                + " + ${added shardBits of self.layout})",
        fieldPath = ".encoding.width",
        message = EncodingSettings.LAYOUT_REMEDY)
@ValidationRule(
        value =
                "!has(self.encoding) || !has(self.encoding.scramble) || !has(self.layout) || !has(self.layout.shardBits) || self.layout.shardBits == 0",
        fieldPath = ".encoding.scramble",
        message = GeneratorSettings.SCRAMBLED_SHARDS_REMEDY)
public record IdGeneratorSpec(
        @Default("{}")
        @JsonPropertyDescription("How an ID's bits are divided. Frozen once an ID may have been issued.")
        @Nullable
        LayoutSpec layout,

        @JsonPropertyDescription("The part of the worker space to lease. All of it by default.") @Nullable
        WorkersSpec workers,

        @JsonPropertyDescription(
                "Every ID is greater than this; 0 by default. It is refused until the layout has passed it.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString above,

        @Default("10m")
        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription(
                "How far ahead a workerId is reserved, from 10s to 1h. A pod outlasts the operator by 80% of this.")
        @Nullable
        String leaseDuration,

        @Default("{}")
        @JsonPropertyDescription("How a sidecar treats its node's clock. Uniqueness never depends on it.")
        @Nullable
        ClockSpec clock,

        @JsonPropertyDescription(EncodingSpec.DESCRIPTION) @Nullable
        EncodingSpec encoding,

        @Size(max = CommonSettings.MAX_ALIASES) @JsonPropertyDescription(ALIASES) @Nullable
        List<String> aliases,

        @Size(max = CommonSettings.MAX_ALLOWED_NAMESPACES) @JsonPropertyDescription(ALLOWED_NAMESPACES) @Nullable
        List<String> allowedNamespaces)
        implements CommonSpec {
    static final IdGeneratorSpec EMPTY = new IdGeneratorSpec(null, null, null, null, null, null, null, null);

    static IdGeneratorSpec of(GeneratorSettings settings) {
        return new IdGeneratorSpec(
                LayoutSpec.of(settings.layout()),
                new WorkersSpec(settings.workers().min(), settings.workers().max()),
                SpecFields.decimal(settings.above()),
                Durations.format(settings.leaseDurationMs()),
                ClockSpec.of(settings.clock()),
                EncodingSpec.of(settings.common().encoding()),
                settings.common().aliases(),
                settings.common().allowedNamespaces());
    }

    /**
     * Validates a spec without its resource class, which needs the Kubernetes client library. A null spec has every
     * default.
     */
    public static Declaration.Valid validate(@Nullable IdGeneratorSpec spec, ClusterShare cluster) {
        return new Declaration.Valid(requireNonNullElse(spec, EMPTY).settings(cluster));
    }

    GeneratorSettings settings(ClusterShare cluster) {
        Layout resolved = layout == null ? Layout.DEFAULT : layout.layout();
        long aboveId = SpecFields.number("spec.above", above).orElse(0);
        return new GeneratorSettings(
                resolved,
                requireNonNullElse(workers, new WorkersSpec(null, null)).range(resolved),
                aboveId,
                SpecFields.durationMs("spec.leaseDuration", leaseDuration, GeneratorSettings.DEFAULT.leaseDurationMs()),
                clock == null ? ClockSettings.DEFAULT : clock.settings(),
                common(cluster, aboveId == 0));
    }
}
