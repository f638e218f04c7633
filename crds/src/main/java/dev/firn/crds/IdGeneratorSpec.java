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
        value =
                "!has(self.leaseDuration) || (duration(self.leaseDuration) >= duration('10s') && duration(self.leaseDuration) <= duration('1h'))",
        fieldPath = ".leaseDuration",
        message = "use 10s to 1h")
@ValidationRule(
        value = "!has(self.workers) || [has(self.workers.min) ? self.workers.min : 0,"
                + " has(self.workers.max) ? self.workers.max : 0].max() < " + IdGeneratorSpec.POWERS_OF_TWO
                + "[has(self.layout) && has(self.layout.workerBits) ? self.layout.workerBits : 10]",
        fieldPath = ".workers",
        message = "does not fit layout.workerBits (10 unless set): lower it or raise workerBits")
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
    /** CEL has no shift operator. */
    static final String POWERS_OF_TWO = "[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768,"
            + " 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216, 33554432, 67108864,"
            + " 134217728, 268435456, 536870912, 1073741824]";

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
