package dev.firn.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** A SegmentPool's {@code spec.step}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.min) || !has(self.max) || int(self.min) <= int(self.max)",
        message = "min is above max: swap them")
@ValidationRule(
        value =
                "(!has(self.min) || int(self.min) <= 1000000000000) && (!has(self.max) || int(self.max) <= 1000000000000)",
        message = "use steps of 1 to 1000000000000")
public record StepSpec(
        @JsonPropertyDescription(
                "The smallest range, unless the pool is nearly spent or at its maxRate; 1000 by default.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString min,

        @JsonPropertyDescription("The largest range; 100000000 by default.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString max) {}
