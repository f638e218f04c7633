package dev.firn.granter.store;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A person's consent to recover one held ledger.
 *
 * @param floor every later ID of a pool is above it; for a generator, Unix milliseconds. Absent for the safe floor.
 */
public record RecoveryRequest(String ledgerUid, long requestedAtMs, OptionalLong floor) {
    private static final Pattern SYNTAX = Pattern.compile("ledger=(\\S+) at=([0-9]{1,18})(?: floor=([0-9]{1,19}))?");

    /** Reads what {@link #format} writes, and returns empty for any other text. */
    public static Optional<RecoveryRequest> parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        OptionalLong floor =
                parts.group(3) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseUnsignedLong(parts.group(3)));
        return floor.orElse(0) < 0
                ? Optional.empty()
                : Optional.of(new RecoveryRequest(parts.group(1), Long.parseLong(parts.group(2)), floor));
    }

    public String format() {
        return "ledger=" + ledgerUid + " at=" + requestedAtMs
                + (floor.isPresent() ? " floor=" + floor.getAsLong() : "");
    }
}
