package dev.firn.issuer.allocator;

import dev.firn.model.protocol.Refusal;

/** The outcome of asking for IDs. Only a {@link Run} uses any up. */
public sealed interface DrawResult {
    /** The IDs {@code first + i * stride}. There may be fewer than were asked for, but there is at least one. */
    record Run(long first, int count, long stride) implements DrawResult {
        public long last() {
            return first + (count - 1) * stride;
        }
    }

    /** Ask again after this long, or once a reply has arrived. A caller that cannot wait reports the refusal. */
    record Wait(long forMs, Refusal ifLate) implements DrawResult {}

    record Refused(Refusal refusal) implements DrawResult {}
}
