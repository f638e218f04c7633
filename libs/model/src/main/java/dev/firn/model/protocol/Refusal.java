package dev.firn.model.protocol;

import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import java.time.Instant;

/**
 * The answer to a request that cannot be met, with its cause and remedy.
 *
 * @param reason the name of a {@link Reason}. It is text, since a newer operator may know more reasons
 */
public record Refusal(String reason, String detail, long retryAfterMs) implements Reply {
    public Refusal about(ResourceKey resource) {
        return new Refusal(reason, resource + ": " + detail, retryAfterMs);
    }

    public boolean is(Reason known) {
        return reason.equals(known.name());
    }

    public static Refusal periodSpent(ResourceKey resource, Period period, long key) {
        return Reason.PeriodSpent.because(
                "%s has handed out all %d numbers of this period, and resumes by itself at %s. For more room, move to a pool with more spec.period.digits."
                        .formatted(resource, period.capacity(), Instant.ofEpochMilli(period.endMs(key))));
    }

    /** Both the operator and the holder notice when a layout has no ticks left, and say the same. */
    public static Refusal layoutSpent(ResourceKey resource, Layout layout) {
        return Reason.LayoutSpent.because("The layout of %s ran out at %s. Move to a new generator or a pool."
                .formatted(resource, Instant.ofEpochMilli(layout.endMs())));
    }
}
