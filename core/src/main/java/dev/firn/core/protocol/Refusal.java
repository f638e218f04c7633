package dev.firn.core.protocol;

/**
 * A no, with its cause and remedy.
 *
 * @param reason the name of a {@link Reason}; text, since a newer operator may know more of them
 */
public record Refusal(String reason, String detail, long retryAfterMs) implements Reply {
    public boolean is(Reason known) {
        return reason.equals(known.name());
    }
}
