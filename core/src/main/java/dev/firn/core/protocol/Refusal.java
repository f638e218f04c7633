package dev.firn.core.protocol;

import dev.firn.core.ResourceKey;

/**
 * A no, with its cause and remedy.
 *
 * @param reason the name of a {@link Reason}; text, since a newer operator may know more of them
 */
public record Refusal(String reason, String detail, long retryAfterMs) implements Reply {
    public Refusal about(ResourceKey resource) {
        return new Refusal(reason, resource + ": " + detail, retryAfterMs);
    }

    public boolean is(Reason known) {
        return reason.equals(known.name());
    }
}
