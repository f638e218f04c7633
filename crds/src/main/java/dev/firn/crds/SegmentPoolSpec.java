package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.firn.granter.store.Declaration;
import dev.firn.model.encoding.Template;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Optional;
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
@ValidationRule(
        value =
                "!has(self.encoding) || !has(self.encoding.scramble) || has(self.encoding.scramble.min) || !has(self.start) || int(self.start) == 1",
        fieldPath = ".encoding.scramble.min",
        message = EncodingSpec.MIN_REMEDY)
@ValidationRule(
        value = "!has(self.ordering) || self.ordering != 'Global' || !has(self.store)",
        fieldPath = ".ordering",
        message = PoolSettings.ORDERING_WITH_STORE_REMEDY)
@ValidationRule(
        value =
                "!has(self.period) || !(has(self.start) || has(self.max) || has(self.store) || (has(self.ordering) && self.ordering == 'Global') || (has(self.encoding) && has(self.encoding.scramble)))",
        fieldPath = ".period",
        message = PoolSettings.PERIOD_REMEDY)
@ValidationRule(
        value =
                "!has(self.encoding) || !has(self.encoding.template) || ['{yyyy}', '{MM}', '{dd}'].map(field, self.encoding.template.split(field).size() - 1)"
                        + " == (!has(self.period) ? [0, 0, 0] : self.period.unit == 'Year' ? [1, 0, 0] : self.period.unit == 'Month' ? [1, 1, 0] : [1, 1, 1])",
        fieldPath = ".encoding.template",
        message = Template.DATE_REMEDY)
@ValidationRule(
        value =
                "!has(self.period) || !has(self.encoding) || !has(self.encoding.template) || self.encoding.format == 'Decimal'",
        fieldPath = ".encoding.format",
        message = EncodingSettings.DATED_FORMAT_REMEDY)
@ValidationRule(
        value = "!has(self.period) || " + EncodingSpec.HAS_NO_WIDTH,
        fieldPath = ".encoding.width",
        message = EncodingSettings.DATED_WIDTH_REMEDY)
@ValidationRule(
        value = EncodingSpec.HAS_NO_WIDTH + " || !has(self.max) || int(self.max) <= ${highest ID of self.encoding}",
        fieldPath = ".max",
        message = EncodingSettings.MAX_REMEDY)
@ValidationRule(
        value = EncodingSpec.HAS_NO_WIDTH + " || !has(self.start) || int(self.start) <= ${highest ID of self.encoding}",
        fieldPath = ".start",
        message = EncodingSettings.MAX_REMEDY)
@ValidationRule(
        value = EncodingSpec.HAS_NO_WIDTH
                + " || has(self.start) || has(self.store) || has(self.period) || has(self.maxRate)"
                + " || ${highest ID of self.encoding} >= " + SegmentPoolSpec.LEAST_MAX_WITHOUT_START,
        fieldPath = ".start",
        message = SegmentPoolSpec.START_REMEDY)
public record SegmentPoolSpec(
        @JsonPropertyDescription(
                "The first ID. Omit it unless you need small numbers: without it the pool starts from the date, which is safe even if all cluster state is lost. A new pool with it waits for firn start. Lowering it has no effect.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString start,

        @JsonPropertyDescription(
                "The last ID; by default the highest that fits encoding.width, or 9223372036854775807.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString max,

        @JsonPropertyDescription(
                "IDs per second over all pods; by default 1000000 without a start, where it may only rise. With a start it is 10000, or the rate that would reach max in 90 days if that is lower.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString maxRate,

        @JsonPropertyDescription("Bounds on the size of one range.") @Nullable
        StepSpec step,

        @Default("10m")
        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription("How much of its recent demand a pod keeps in hand, from 1s to 1h.")
        @Nullable
        String bufferDuration,

        @Min(0)
        @Max(PoolSettings.MAX_RANDOM_GAPS)
        @JsonPropertyDescription(
                "The most IDs skipped at random between two, to blur volume; 0 by default. Skipped IDs count towards maxRate.")
        @Nullable
        Integer randomGaps,

        @JsonPropertyDescription(
                "PerHolder, the default, lets IDs rise within each pod. Global makes them rise for all callers, who must then draw through a gateway.")
        @Nullable
        Ordering ordering,

        @JsonPropertyDescription(
                "Makes a dated pool, whose IDs begin with the date and count from 1 in each day, month or year. A new one waits for firn start. Frozen once an ID may have been issued.")
        @Nullable
        PeriodSpec period,

        @JsonPropertyDescription("Also reserves every range in a database, to run beside an older system.") @Nullable
        StoreSpec store,

        @JsonPropertyDescription(EncodingSpec.DESCRIPTION) @Nullable
        EncodingSpec encoding,

        @Size(max = CommonSettings.MAX_ALIASES) @JsonPropertyDescription(ALIASES) @Nullable
        List<String> aliases,

        @Size(max = CommonSettings.MAX_ALLOWED_NAMESPACES) @JsonPropertyDescription(ALLOWED_NAMESPACES) @Nullable
        List<String> allowedNamespaces)
        implements CommonSpec {
    /**
     * The largest integer that may be written without quotes. Tools that read numbers as doubles, such as Helm and jq,
     * round larger ones.
     */
    public static final long MAX_UNQUOTED = 1L << 53;

    /** A pool that starts from the date takes 30 years to pass this at the default rate. */
    static final long LEAST_MAX_WITHOUT_START = 999_999_999_999_999L;

    static final String START_REMEDY =
            "is needed with so narrow a spec.encoding.width, since a pool without it starts from the date: set it to 1";

    /** By default, the smallest range is at most one part in this many of the IDs that fit the width. */
    private static final long LEAST_RANGES_IN_WIDTH = 10_000;

    static final SegmentPoolSpec EMPTY =
            new SegmentPoolSpec(null, null, null, null, null, null, null, null, null, null, null, null);

    static SegmentPoolSpec of(PoolSettings settings) {
        return new SegmentPoolSpec(
                settings.start().isPresent() && settings.period().isEmpty()
                        ? SpecFields.decimal(settings.start().getAsLong())
                        : null,
                settings.period().isEmpty() ? SpecFields.decimal(settings.max()) : null,
                SpecFields.decimal(settings.maxRate()),
                new StepSpec(SpecFields.decimal(settings.stepMin()), SpecFields.decimal(settings.stepMax())),
                Durations.format(settings.bufferDurationMs()),
                settings.randomGaps(),
                settings.ordering() == Ordering.Global ? Ordering.Global : null,
                settings.period().map(PeriodSpec::of).orElse(null),
                settings.sql().map(StoreSpec::of).orElse(null),
                EncodingSpec.of(settings.common().encoding()),
                settings.common().aliases(),
                settings.common().allowedNamespaces());
    }

    /**
     * Validates a spec without its resource class, which needs the Kubernetes client library. A null spec has every
     * default.
     */
    public static Declaration.Valid validate(@Nullable SegmentPoolSpec spec, ClusterShare cluster) {
        SegmentPoolSpec written = requireNonNullElse(spec, EMPTY);
        PoolSettings settings = written.settings(cluster);
        return new Declaration.Valid(
                settings,
                written.max() == null && settings.common().encoding().width().isEmpty(),
                written.maxRate() == null);
    }

    PoolSettings settings(ClusterShare cluster) {
        Optional<Period> dated = Optional.ofNullable(period).map(PeriodSpec::period);
        if (dated.isPresent() && (start != null || max != null)) {
            throw new InvalidSpecException("spec.period", PoolSettings.PERIOD_REMEDY);
        }
        // A pool with a SQL row continues from the row's max_id, and a dated one counts from 1, so neither starts from
        // the date.
        OptionalLong first = start == null && (store != null || dated.isPresent())
                ? OptionalLong.of(1)
                : SpecFields.number("spec.start", start);
        CommonSettings common = common(cluster, first.orElse(1) == 1);
        long highestId = common.encoding().highestId();
        if (first.isEmpty() && maxRate == null && highestId < LEAST_MAX_WITHOUT_START) {
            throw new InvalidSpecException("spec.start", START_REMEDY);
        }
        PoolSettings defaults = PoolSettings.DEFAULT;
        long defaultStepMin = dated.map(Period::defaultStepMin)
                .orElse(Math.min(defaults.stepMin(), highestId / LEAST_RANGES_IN_WIDTH + 1));
        StepSpec bounds = requireNonNullElse(step, new StepSpec(null, null));
        OptionalLong stepMin = SpecFields.number("spec.step.min", bounds.min());
        // If only one bound is set, the other's default is adjusted to fit it.
        long stepMax = SpecFields.number("spec.step.max", bounds.max())
                .orElse(Math.max(defaults.stepMax(), stepMin.orElse(0)));
        long last = SpecFields.number("spec.max", max).orElse(highestId);
        return new PoolSettings(
                first,
                last,
                SpecFields.number("spec.maxRate", maxRate)
                        .orElseGet(
                                () -> dated.map(Period::defaultMaxRate).orElseGet(() -> defaultMaxRate(first, last))),
                stepMin.orElse(Math.min(defaultStepMin, stepMax)),
                stepMax,
                SpecFields.durationMs("spec.bufferDuration", bufferDuration, defaults.bufferDurationMs()),
                requireNonNullElse(randomGaps, 0),
                Optional.ofNullable(store).map(StoreSpec::row),
                requireNonNullElse(ordering, defaults.ordering()),
                dated,
                common);
    }

    private long defaultMaxRate(OptionalLong first, long last) {
        if (start == null) {
            return PoolSettings.DEFAULT.maxRate();
        }
        // A pool with a SQL row skips nothing when it recovers, so its size need not limit its rate.
        return store == null
                ? PoolSettings.defaultMaxRate(first.orElseThrow(), last)
                : PoolSettings.DEFAULT_MAX_RATE_WITH_START;
    }
}
