package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.core.settings.ClockSettings;
import dev.firn.core.settings.Durations;
import dev.firn.core.settings.GeneratorSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.settings.Settings;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "duration(self.leaseDuration) >= duration('10s') && duration(self.leaseDuration) <= duration('1h')",
        fieldPath = ".leaseDuration",
        message = "use 10s to 1h")
public record IdGeneratorSpec(
        @Default("{}")
        @JsonPropertyDescription("How an ID's bits are divided. Frozen once an ID may have been issued.")
        @Nullable
        LayoutSpec layout,

        @JsonPropertyDescription("The part of the worker space to lease. All of it by default.") @Nullable
        WorkersSpec workers,

        @Default("10m")
        @Pattern(Durations.SYNTAX)
        @Size(max = Fields.MAX_DURATION_CHARS)
        @JsonPropertyDescription(
                "How far ahead a workerId is reserved, from 10s to 1h. A pod outlasts the operator by 80% of this.")
        @Nullable
        String leaseDuration,

        @Default("{}")
        @JsonPropertyDescription("How a sidecar treats its node's clock. Uniqueness never depends on it.")
        @Nullable
        ClockSpec clock,

        @Size(max = Settings.MAX_ALLOWED_NAMESPACES) @JsonPropertyDescription(Fields.ALLOWED_NAMESPACES) @Nullable
        List<String> allowedNamespaces) {
    static final IdGeneratorSpec EMPTY = new IdGeneratorSpec(null, null, null, null, null);

    static IdGeneratorSpec of(GeneratorSettings settings) {
        return new IdGeneratorSpec(
                LayoutSpec.of(settings.layout()),
                new WorkersSpec(settings.workers().min(), settings.workers().max()),
                Durations.format(settings.leaseDurationMs()),
                ClockSpec.of(settings.clock()),
                settings.allowedNamespaces());
    }

    GeneratorSettings settings() {
        Layout resolved = layout == null ? Layout.DEFAULT : layout.layout();
        return new GeneratorSettings(
                resolved,
                requireNonNullElse(workers, new WorkersSpec(null, null)).range(resolved),
                Fields.durationMs("spec.leaseDuration", leaseDuration, GeneratorSettings.DEFAULT.leaseDurationMs()),
                clock == null ? ClockSettings.DEFAULT : clock.settings(),
                requireNonNullElse(allowedNamespaces, List.of()));
    }
}
