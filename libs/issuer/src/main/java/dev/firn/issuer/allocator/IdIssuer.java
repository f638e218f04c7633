package dev.firn.issuer.allocator;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.Optional;

/** Issues one resource's IDs from its grants. Not thread-safe. */
sealed interface IdIssuer permits SnowflakeIssuer, RangeIssuer {
    /** What a later process needs to carry on above every ID of this one. */
    sealed interface Progress permits SnowflakeIssuer.Saved, RangeIssuer.Saved {}

    /** Empty if it needs another grant first. */
    Optional<DrawResult> draw(int count);

    /** Takes a grant, or says why not. */
    Optional<Refusal> accept(Reply grant, long sentAtMonotonicMs);

    /** Issues no more IDs up to this one, or from ticks that start before this time. */
    void dropThrough(long floor);

    /** The last ID or the ceiling of all that it may still issue from, or has. */
    long highWaterMark();

    boolean wantsGrant();

    /** The same for all its IDs. */
    PublicForm form();

    /** Builds the next request, and counts it as sent. */
    Request.Grant request(String token, long waiting);

    /** Ahead of all that has been issued. */
    Progress progress();

    /** Gives up what cannot be resumed, and returns the release to send, if any. Issues nothing afterwards. */
    Optional<Request.Release> close(String token);

    AllocatorStatus.Holdings holdings();
}
