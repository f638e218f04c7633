package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.Template;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.InvalidSpecException;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The {@code spec.encoding} of an IdGenerator or a SegmentPool. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.width) || self.width <= {'Decimal': 19, 'Base32': 13, 'Base62': 11}[self.format]",
        fieldPath = ".width",
        message = EncodingSettings.WIDTH_REMEDY)
@ValidationRule(
        value = "!has(self.template) || self.template.split('{number}').size() == 2",
        fieldPath = ".template",
        message = Template.REMEDY)
@ValidationRule(
        value = "!has(self.template) || !has(self.prefix) || self.prefix == ''",
        fieldPath = ".prefix",
        message = EncodingSettings.PREFIX_REMEDY)
public record EncodingSpec(
        @Default("Decimal")
        @JsonPropertyDescription("Base32 is Crockford's. It and Base62 have a fixed width, so that they sort.")
        @Nullable
        Format format,

        @Pattern(TextForm.PREFIX_SYNTAX) @JsonPropertyDescription("Put before every ID, as in ord_.") @Nullable
        String prefix,

        @Min(1)
        @Max(Format.MAX_CHARS)
        @JsonPropertyDescription(
                "Pads the number with zeros to this many characters. A pool's max is by default the highest ID that fits.")
        @Nullable
        Integer width,

        @Pattern(Template.SYNTAX)
        @Size(max = Template.MAX_CHARS)
        @JsonPropertyDescription(
                "The text around {number}. A dated pool's must also show its period, as in ORD-{yyyy}{MM}{dd}-{number}.")
        @Nullable
        String template,

        @JsonPropertyDescription(
                "Adds a character after the last digit, by which decoding rejects one wrong character or two swapped neighbours.")
        @Nullable
        Boolean checkCharacter,

        @JsonPropertyDescription(
                "Permutes IDs with a key, so that they show neither order nor volume. They are still not secrets.")
        @Nullable
        Scramble scramble) {
    static final String DESCRIPTION = "How IDs look in public. Frozen once an ID may have been issued.";
    /** A part of the rules of a spec that has an encoding. */
    static final String HAS_NO_WIDTH = "!has(self.encoding) || !has(self.encoding.width)";

    static final String MIN_REMEDY =
            "is needed where IDs do not begin at 1: keep it at 1 if the resource has scrambled from there before, and otherwise set it to the first ID, to stay clear of older ones";

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Scramble(
            @Required @JsonPropertyDescription("Where the key is: 16 or more characters.") @Nullable
            KeyRef secretRef,

            @Required
            @Pattern(EncodingSettings.Scramble.FINGERPRINT_SYNTAX)
            @JsonPropertyDescription(
                    "sha256: and the first 16 hexadecimal digits of the key's SHA-256. It pins the key, since another would repeat IDs.")
            @Nullable
            String fingerprint,

            @JsonPropertyDescription(
                    "The lowest number that IDs are scrambled to. Required if start is above 1 or above is set; otherwise 1.")
            @JsonDeserialize(using = WholeNumberDeserializer.class)
            @Nullable
            IntOrString min) {
        private EncodingSettings.Scramble settings(boolean idsBeginAtOne) {
            KeyRef secret = SpecFields.required("spec.encoding.scramble.secretRef", secretRef);
            if (min == null && !idsBeginAtOne) {
                throw new InvalidSpecException("spec.encoding.scramble.min", MIN_REMEDY);
            }
            return new EncodingSettings.Scramble(
                    SpecFields.required("spec.encoding.scramble.secretRef.name", secret.name),
                    SpecFields.required("spec.encoding.scramble.secretRef.key", secret.key),
                    SpecFields.required("spec.encoding.scramble.fingerprint", fingerprint),
                    SpecFields.number("spec.encoding.scramble.min", min).orElse(1));
        }
    }

    public record KeyRef(
            @Required
            @Pattern(InvalidSpecException.SECRET_NAME_SYNTAX)
            @JsonPropertyDescription(SpecFields.SECRET_NAME)
            @Nullable
            String name,

            @Required
            @Pattern(InvalidSpecException.SECRET_KEY_SYNTAX)
            @JsonPropertyDescription("A key of that Secret.")
            @Nullable
            String key) {}

    static @Nullable EncodingSpec of(EncodingSettings encoding) {
        return encoding.equals(EncodingSettings.PLAIN)
                ? null
                : new EncodingSpec(
                        encoding.format(),
                        encoding.prefix(),
                        encoding.width().isPresent() ? encoding.width().getAsInt() : null,
                        encoding.template().orElse(null),
                        encoding.checkCharacter() ? Boolean.TRUE : null,
                        encoding.scramble()
                                .map(it -> new Scramble(
                                        new KeyRef(it.secretName(), it.secretKey()),
                                        it.fingerprint(),
                                        SpecFields.decimal(it.min())))
                                .orElse(null));
    }

    EncodingSettings settings(boolean idsBeginAtOne) {
        return new EncodingSettings(
                requireNonNullElse(format, Format.Decimal),
                requireNonNullElse(prefix, ""),
                width == null ? OptionalInt.empty() : OptionalInt.of(width),
                Optional.ofNullable(template),
                requireNonNullElse(checkCharacter, false),
                Optional.ofNullable(scramble).map(it -> it.settings(idsBeginAtOne)));
    }
}
