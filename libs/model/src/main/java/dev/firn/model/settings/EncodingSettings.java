package dev.firn.model.settings;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.Template;
import dev.firn.model.encoding.TextForm;
import java.util.Optional;
import java.util.OptionalInt;

/** How a resource's IDs look in public. */
public record EncodingSettings(
        Format format,
        String prefix,
        OptionalInt width,
        Optional<String> template,
        boolean checkCharacter,
        Optional<Scramble> scramble) {
    public static final String WIDTH_REMEDY = "use 1 to 19 for Decimal, to 13 for Base32, and to 11 for Base62";
    public static final String PREFIX_REMEDY =
            "cannot be combined with a template: write it at the start of the template";
    public static final String DATED_WIDTH_REMEDY =
            "cannot be combined with spec.period: set spec.period.digits instead";
    public static final String DATED_FORMAT_REMEDY = "must be Decimal in a template with a date: remove one of the two";
    public static final String MAX_REMEDY = "does not fit spec.encoding.width: lower it or raise the width";
    public static final String LAYOUT_REMEDY =
            "is too narrow for the IDs of spec.layout: raise it, or use a pool for short IDs";

    public static final EncodingSettings PLAIN = new EncodingSettings(Format.Decimal, "", Optional.empty());

    /**
     * Which key scrambles the IDs. The key itself is in no ledger.
     *
     * @param fingerprint pins the key, since another would repeat public IDs
     * @param min the lowest number that IDs are scrambled to
     */
    public record Scramble(String secretName, String secretKey, String fingerprint, long min) {
        public static final String FINGERPRINT_SYNTAX = "^sha256:[0-9a-f]{16}$";

        public Scramble {
            InvalidSpecException.requireSecretName("spec.encoding.scramble.secretRef.name", secretName);
            InvalidSpecException.requireMatch(
                    "spec.encoding.scramble.secretRef.key",
                    secretKey,
                    InvalidSpecException.SECRET_KEY_SYNTAX,
                    "name one of the Secret's keys");
            InvalidSpecException.requireMatch(
                    "spec.encoding.scramble.fingerprint",
                    fingerprint,
                    FINGERPRINT_SYNTAX,
                    "write sha256: and the first 16 digits that printf %s \"$KEY\" | sha256sum prints");
            InvalidSpecException.requireWithin("spec.encoding.scramble.min", min, 1, Long.MAX_VALUE);
        }
    }

    public EncodingSettings {
        InvalidSpecException.requireMatch(
                "spec.encoding.prefix",
                prefix,
                TextForm.PREFIX_SYNTAX,
                "use up to 32 letters, digits, hyphens and underscores");
        if (width.isPresent() && (width.getAsInt() < 1 || width.getAsInt() > format.fullWidth())) {
            throw new InvalidSpecException("spec.encoding.width", "is " + width.getAsInt() + ": " + WIDTH_REMEDY);
        }
        if (template.isPresent() && !Template.isWellFormed(template.get())) {
            throw new InvalidSpecException(
                    "spec.encoding.template", "is \"" + template.get() + "\": " + Template.REMEDY);
        }
        if (template.isPresent() && !Template.hasWholeDate(template.get())) {
            throw new InvalidSpecException("spec.encoding.template", Template.DATE_REMEDY);
        }
        if (template.isPresent() && !prefix.isEmpty()) {
            throw new InvalidSpecException("spec.encoding.prefix", PREFIX_REMEDY);
        }
    }

    /** Creates an encoding with no width, template or check character. */
    public EncodingSettings(Format format, String prefix, Optional<Scramble> scramble) {
        this(format, prefix, OptionalInt.empty(), Optional.empty(), false, scramble);
    }

    /** The highest ID that fits the width. */
    public long highestId() {
        return format.highest(width.orElse(format.fullWidth()));
    }

    /** A dated template's number is as wide as the period's. */
    TextForm textForm(Optional<Period> period) {
        return new TextForm(
                format,
                template.map(Template::new).orElseGet(() -> Template.prefixed(prefix)),
                template.isPresent() && period.isPresent() ? period.get().digits() : width.orElse(TextForm.NO_WIDTH),
                checkCharacter);
    }

    /** Checks that the encoding suits the resource's period, or its lack of one. */
    void requireSuits(Optional<Period> period) {
        if (period.isPresent() && width.isPresent()) {
            throw new InvalidSpecException("spec.encoding.width", DATED_WIDTH_REMEDY);
        }
        if (template.isEmpty()) {
            return;
        }
        if (new Template(template.get()).dateDigits()
                != period.map(it -> it.unit().keyDigits()).orElse(0)) {
            throw new InvalidSpecException("spec.encoding.template", Template.DATE_REMEDY);
        }
        if (period.isPresent() && format != Format.Decimal) {
            throw new InvalidSpecException("spec.encoding.format", DATED_FORMAT_REMEDY);
        }
    }

    /** Checks that every raw ID is among the numbers that are scrambled. */
    void requireScramblable(long lowestRawId) {
        scramble.ifPresent(
                it -> InvalidSpecException.requireWithin("spec.encoding.scramble.min", it.min, 1, lowestRawId));
    }
}
