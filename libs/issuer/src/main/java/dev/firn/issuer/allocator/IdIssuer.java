package dev.firn.issuer.allocator;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.Optional;

/**
 * The part of an {@link IdAllocator} that depends on the resource's kind: it issues IDs from grants. Not thread-safe.
 */
sealed interface IdIssuer permits SnowflakeIssuer, RangeIssuer, DatedIssuer {
    /** What a later process needs to carry on above every ID of this one. */
    sealed interface Progress permits SnowflakeIssuer.Saved, RangeIssuer.Saved, DatedIssuer.Saved {}

    /** Issues up to {@code count} IDs, or returns empty if it needs another grant first. */
    Optional<DrawResult> draw(int count);

    /** Takes a grant, or says why not. */
    Optional<Refusal> accept(Reply grant, long sentAtMonotonicMs);

    /** Issues no more IDs up to this one, or from ticks that start before this time. */
    void dropThrough(long floor);

    /** The highest ID, or for a generator the latest ceiling, that it has been granted. */
    long highWaterMark();

    boolean wantsGrant();

    /** The public form, which is the same for all its IDs. */
    PublicForm form();

    /** Builds the next request, and counts it as sent. */
    Request.Grant request(String token, long waiting);

    /** The state for a checkpoint, which is at or ahead of all that has been issued. */
    Progress progress();

    /** Gives up what cannot be resumed, and returns the release to send, if any. Issues nothing afterwards. */
    Optional<Request.Release> close(String token);

    AllocatorStatus.Holdings holdings();
}
