package dev.firn.issuer.allocator;

import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Refusal;

/** The outcome of asking an allocator for IDs. Only a {@link Run} uses any up. */
public sealed interface DrawResult {
    /** The IDs {@code first + i * stride}. There may be fewer than were asked for, but there is at least one. */
    record Run(long first, int count, long stride) implements DrawResult {
        public long last() {
            return first + (count - 1) * stride;
        }
    }

    /**
     * No ID is at hand yet. Ask again after {@code forMs}, or once a reply has arrived. A caller that can wait no
     * longer gets the refusal {@code ifLate}.
     */
    record Wait(long forMs, Refusal ifLate) implements DrawResult {}

    /** Another gateway replica holds the pool's ordering lease, so the IDs must come from there. */
    record Forward(Peer peer) implements DrawResult {}

    record Refused(Refusal refusal) implements DrawResult {}
}
