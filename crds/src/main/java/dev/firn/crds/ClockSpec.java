package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Durations;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** An IdGenerator's {@code spec.clock}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.maxWait) || (duration(self.maxWait) <= duration('1s'))",
        fieldPath = ".maxWait",
        message = "use 0ms to 1s")
@ValidationRule(
        value = "!has(self.maxLead) || (duration(self.maxLead) <= duration('1m'))",
        fieldPath = ".maxLead",
        message = "use 0ms to 1m")
@ValidationRule(
        value =
                "!has(self.maxSkew) || (duration(self.maxSkew) >= duration('100ms') && duration(self.maxSkew) <= duration('1m'))",
        fieldPath = ".maxSkew",
        message = "use 100ms to 1m")
public record ClockSpec(
        @Default("Continue")
        @JsonPropertyDescription(
                "When the node's clock steps back: Continue with rising IDs, Wait up to maxWait, or Reject until it catches up.")
        ClockSettings.@Nullable OnRollback onRollback,

        @Default("100ms")
        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription("The largest step back that Wait sits out, up to 1s.")
        @Nullable
        String maxWait,

        @Default("1s")
        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription("How far a burst may borrow ticks from the future, up to 1m.")
        @Nullable
        String maxLead,

        @Default("5s")
        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription(
                "How far the node's clock may be from the operator's before it is ignored, from 100ms to 1m.")
        @Nullable
        String maxSkew,

        @Default("false")
        @JsonPropertyDescription("Refuse IDs unless the node's clock is known to be synchronized.")
        @Nullable
        Boolean requireSync) {

    static ClockSpec of(ClockSettings settings) {
        return new ClockSpec(
                settings.onRollback(),
                Durations.format(settings.maxWaitMs()),
                Durations.format(settings.maxLeadMs()),
                Durations.format(settings.maxSkewMs()),
                settings.requireSync());
    }

    ClockSettings settings() {
        ClockSettings defaults = ClockSettings.DEFAULT;
        return new ClockSettings(
                requireNonNullElse(onRollback, defaults.onRollback()),
                SpecFields.durationMs("spec.clock.maxWait", maxWait, defaults.maxWaitMs()),
                SpecFields.durationMs("spec.clock.maxLead", maxLead, defaults.maxLeadMs()),
                SpecFields.durationMs("spec.clock.maxSkew", maxSkew, defaults.maxSkewMs()),
                requireNonNullElse(requireSync, defaults.requireSync()));
    }
}
