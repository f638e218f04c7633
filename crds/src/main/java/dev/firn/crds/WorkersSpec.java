package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.WorkerRange;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** An IdGenerator's {@code spec.workers}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.min) || !has(self.max) || self.min <= self.max",
        message = "min is above max: swap them")
public record WorkersSpec(
        @Min(0) @Max(WorkersSpec.HIGHEST) @JsonPropertyDescription("The lowest workerId; 0 by default.") @Nullable
        Integer min,

        @Min(0)
        @Max(WorkersSpec.HIGHEST)
        @JsonPropertyDescription("The highest workerId; by default the highest that fits workerBits.")
        @Nullable
        Integer max) {
    private static final int HIGHEST = (1 << 30) - 1;

    WorkerRange range(Layout layout) {
        return new WorkerRange(requireNonNullElse(min, 0), requireNonNullElse(max, layout.maxWorkerId()));
    }
}
