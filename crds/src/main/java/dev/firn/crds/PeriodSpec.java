package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.model.settings.Period;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A SegmentPool's {@code spec.period}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.digits) || self.digits <= (self.unit == 'Day' ? 10 : self.unit == 'Month' ? 12 : 14)",
        fieldPath = ".digits",
        message = "use at most 10 for a Day, 12 for a Month and 14 for a Year")
// The API server cannot evaluate this rule for a zone that it does not know, and then refuses with its message.
@ValidationRule(
        value = "self.timeZone != 'Local' && timestamp('2026-01-01T00:00:00Z').getHours(self.timeZone) >= 0",
        fieldPath = ".timeZone",
        message = "spec.period.timeZone is unknown: " + Period.TIME_ZONE_REMEDY)
public record PeriodSpec(
        @Required @JsonPropertyDescription("How often the number starts again at 1.")
        Period.@Nullable Unit unit,

        @Required
        @Pattern(Period.TIME_ZONE_SYNTAX)
        @Size(max = 64)
        @JsonPropertyDescription("Whose midnight counts, as in Asia/Shanghai or UTC.")
        @Nullable
        String timeZone,

        @Default("6")
        @Min(1)
        @Max(14)
        @JsonPropertyDescription("The digits of the number. With 6, a period has 999999 IDs.")
        @Nullable
        Integer digits) {

    static PeriodSpec of(Period period) {
        return new PeriodSpec(period.unit(), period.timeZone().getId(), period.digits());
    }

    Period period() {
        return new Period(
                SpecFields.required("spec.period.unit", unit),
                Period.parseTimeZone("spec.period.timeZone", SpecFields.required("spec.period.timeZone", timeZone)),
                requireNonNullElse(digits, Period.DEFAULT_DIGITS));
    }
}
