package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.core.settings.Durations;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.settings.Settings;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.start) || !has(self.max) || int(self.start) <= int(self.max)",
        fieldPath = ".start",
        message = "is above max: lower it or raise max")
@ValidationRule(
        value = "!has(self.maxRate) || int(self.maxRate) <= 1000000000",
        fieldPath = ".maxRate",
        message = "use 1 to 1000000000")
@ValidationRule(
        value =
                "!has(self.bufferDuration) || (duration(self.bufferDuration) >= duration('1s') && duration(self.bufferDuration) <= duration('1h'))",
        fieldPath = ".bufferDuration",
        message = "use 1s to 1h")
public record SegmentPoolSpec(
        @JsonPropertyDescription(
                "The first ID. Omit it unless you need small numbers: without it the pool starts from the date, which is safe even if all cluster state is lost. Lowering it has no effect.")
        @Nullable
        IntOrString start,

        @JsonPropertyDescription("The last ID; 9223372036854775807 by default.") @Nullable
        IntOrString max,

        @JsonPropertyDescription(
                "IDs per second over all pods; 10000 by default with a start, else 1000000. Without a start it may only rise.")
        @Nullable
        IntOrString maxRate,

        @JsonPropertyDescription("Bounds on the size of one range.") @Nullable
        StepSpec step,

        @Default("10m")
        @Pattern(Durations.SYNTAX)
        @Size(max = Fields.MAX_DURATION_CHARS)
        @JsonPropertyDescription("How much of its recent demand a pod keeps in hand, from 1s to 1h.")
        @Nullable
        String bufferDuration,

        @Size(max = Settings.MAX_ALLOWED_NAMESPACES) @JsonPropertyDescription(Fields.ALLOWED_NAMESPACES) @Nullable
        List<String> allowedNamespaces) {
    /** Larger integers are rounded by tools that read YAML or JSON into doubles, such as Helm and jq. */
    public static final long MAX_UNQUOTED = 1L << 53;

    static final SegmentPoolSpec EMPTY = new SegmentPoolSpec(null, null, null, null, null, null);

    static SegmentPoolSpec of(PoolSettings settings) {
        return new SegmentPoolSpec(
                settings.start().isPresent() ? Fields.decimal(settings.start().getAsLong()) : null,
                Fields.decimal(settings.max()),
                Fields.decimal(settings.maxRate()),
                new StepSpec(Fields.decimal(settings.stepMin()), Fields.decimal(settings.stepMax())),
                Durations.format(settings.bufferDurationMs()),
                settings.allowedNamespaces());
    }

    PoolSettings settings() {
        PoolSettings defaults = PoolSettings.DEFAULT;
        StepSpec bounds = requireNonNullElse(step, new StepSpec(null, null));
        OptionalLong stepMin = Fields.number("spec.step.min", bounds.min());
        // A bound that is left out gives way to the one that is set.
        long stepMax =
                Fields.number("spec.step.max", bounds.max()).orElse(Math.max(defaults.stepMax(), stepMin.orElse(0)));
        return new PoolSettings(
                Fields.number("spec.start", start),
                Fields.number("spec.max", max).orElse(defaults.max()),
                Fields.number("spec.maxRate", maxRate)
                        .orElse(start == null ? defaults.maxRate() : PoolSettings.DEFAULT_MAX_RATE_WITH_START),
                stepMin.orElse(Math.min(defaults.stepMin(), stepMax)),
                stepMax,
                Fields.durationMs("spec.bufferDuration", bufferDuration, defaults.bufferDurationMs()),
                requireNonNullElse(allowedNamespaces, List.of()));
    }
}
