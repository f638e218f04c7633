package dev.firn.granter.store;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A person's confirmation of where a pool may begin. It names the resource's UID, so a copy of it confirms nothing
 * elsewhere.
 *
 * @param above the highest ID in use; absent if none from {@code start} on is
 */
public record StartConfirmation(String resourceUid, OptionalLong above) {
    public static final String ANNOTATION = "firn.dev/start";

    private static final Pattern SYNTAX = Pattern.compile("(\\S+)(?: above=([0-9]{1,19}))?");

    /** Reads what {@link #format} writes, and returns empty for any other text. */
    public static Optional<StartConfirmation> parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        OptionalLong above =
                parts.group(2) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseUnsignedLong(parts.group(2)));
        return above.orElse(0) < 0 ? Optional.empty() : Optional.of(new StartConfirmation(parts.group(1), above));
    }

    public String format() {
        return resourceUid + (above.isPresent() ? " above=" + above.getAsLong() : "");
    }
}
