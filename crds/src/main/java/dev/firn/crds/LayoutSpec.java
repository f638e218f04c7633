package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/**
 * An IdGenerator's {@code spec.layout}. The CRD generator in {@code tools/codegen} expands the placeholders in its
 * rules.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "${timestampBits of self} + ${workerBits of self} + ${sequenceBits of self}"
                + " + ${added shardBits of self} <= 63",
        message =
                "timestampBits + workerBits + sequenceBits + shardBits (the preset's unless set) exceed the 63 bits of a"
                        + " positive ID: lower one of them")
@ValidationRule(
        value = "has(self.epoch) || !has(self.preset) || self.preset != 'UidGenerator'",
        fieldPath = ".epoch",
        message = LayoutSpec.EPOCH_REMEDY)
@ValidationRule(
        value = "!has(self.tick) || (duration(self.tick) >= duration('1ms') && duration(self.tick) <= duration('1s'))",
        fieldPath = ".tick",
        message = "use 1ms to 1s")
@ValidationRule(
        value = "!has(self.shardBits) || has(self.sequenceBits) || self.shardBits < ${sequenceBits of self}",
        fieldPath = ".shardBits",
        message = LayoutSpec.SHARD_BITS_REMEDY)
public record LayoutSpec(
        @Default("Default")
        @JsonPropertyDescription(
                "The layout that the other fields override. Default is 41/10/12 bits of 1 ms from 2026-01-01T00:00:00Z.")
        @Nullable
        Preset preset,

        @JsonPropertyDescription(
                "When tick 0 began: a time in RFC 3339, or milliseconds since 1970 in 12 or 13 digits. It must be in the past.")
        @JsonDeserialize(using = WholeNumberDeserializer.class)
        @Nullable
        IntOrString epoch,

        @Pattern(Durations.SYNTAX)
        @Size(max = SpecFields.MAX_DURATION_CHARS)
        @JsonPropertyDescription("The unit of the timestamp, from 1ms to 1s.")
        @Nullable
        String tick,

        @Min(1) @Max(62) @JsonPropertyDescription("Bits for the tick. They decide when the layout runs out.") @Nullable
        Integer timestampBits,

        @Min(0)
        @Max(30)
        @JsonPropertyDescription("Bits for the workerId. They decide how many pods can draw at once.")
        @Nullable
        Integer workerBits,

        @Min(1) @Max(30) @JsonPropertyDescription("Bits for the sequence. They decide a pod's IDs per tick.") @Nullable
        Integer sequenceBits,

        @Min(0)
        @Max(Layout.MAX_SHARD_BITS)
        @JsonPropertyDescription(
                "The lowest bits, for a shard that each request must give. They come out of the preset's sequenceBits unless that is set. None by default.")
        @Nullable
        Integer shardBits,

        @JsonPropertyDescription("The fields below the timestamp, from high bits to low.")
        Layout.@Nullable Order order) {

    /**
     * An epoch in milliseconds has 12 or 13 digits. Fewer would be a time before 1973, and are far more likely to be
     * seconds.
     */
    public static final String MILLISECONDS_SYNTAX = "^[1-9][0-9]{11,12}$";

    public static final String EPOCH_FORMS =
            "write a time such as 2026-01-01T00:00:00Z, or milliseconds since 1970 in 12 or 13 digits";

    static final String EPOCH_REMEDY =
            "is needed, since the epoch of UidGenerator ran out in 2024: give the one that your system uses";

    static final String SHARD_BITS_REMEDY =
            "leaves none of the preset's sequenceBits: lower it, or set sequenceBits and take the bits from another field";

    static LayoutSpec of(Layout layout) {
        return new LayoutSpec(
                Preset.Default,
                new IntOrString(SpecFields.time(layout.epochMs())),
                Durations.format(layout.tickMs()),
                layout.timestampBits(),
                layout.workerBits(),
                layout.sequenceBits(),
                layout.hasShards() ? layout.shardBits() : null,
                layout.order());
    }

    Layout layout() {
        if (preset == Preset.UidGenerator && epoch == null) {
            throw new InvalidSpecException("spec.layout.epoch", EPOCH_REMEDY);
        }
        Layout base = requireNonNullElse(preset, Preset.Default).layout();
        int shards = requireNonNullElse(shardBits, 0);

        if (sequenceBits == null && shards >= base.sequenceBits()) {
            throw new InvalidSpecException("spec.layout.shardBits", SHARD_BITS_REMEDY);
        }
        return new Layout(
                epoch == null ? base.epochMs() : epochMs(String.valueOf(epoch.getValue())),
                SpecFields.durationMs("spec.layout.tick", tick, base.tickMs()),
                requireNonNullElse(timestampBits, base.timestampBits()),
                requireNonNullElse(workerBits, base.workerBits()),
                requireNonNullElse(sequenceBits, base.sequenceBits() - shards),
                shards,
                requireNonNullElse(order, base.order()));
    }

    private static long epochMs(String text) {
        if (text.matches(MILLISECONDS_SYNTAX)) {
            return Long.parseLong(text);
        }
        if (!text.matches(SpecFields.TIME_SYNTAX)) {
            throw new InvalidSpecException("spec.layout.epoch", "is \"" + text + "\": " + EPOCH_FORMS);
        }
        return SpecFields.timeMs("spec.layout.epoch", text);
    }
}
