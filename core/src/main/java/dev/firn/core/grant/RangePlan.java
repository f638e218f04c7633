package dev.firn.core.grant;

import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Range;
import dev.firn.core.protocol.RangeGrant;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.settings.PoolSettings;
import dev.firn.core.store.RangeAllocation;
import java.util.ArrayList;
import java.util.List;

/** How one write of a pool's counter serves a batch of requests. No range may be sent before that write. */
public record RangePlan(RangeAllocation after, List<Reply> replies) {
    /** A buffer takes at most these shares, so that the first pod to ask does not starve the rest. */
    private static final int SHARE_OF_CREDIT = 4;

    private static final int SHARE_OF_POOL = 32;

    /** At the speed limit a pool is written about this many times a second. */
    private static final int WRITES_PER_SECOND = 10;

    static RangePlan of(String ledgerUid, RangeAllocation before, List<Request.Grant> requests) {
        PoolSettings settings = before.settings();
        boolean worthAWrite =
                before.credit() >= Math.min(before.left(), Math.max(1, settings.maxRate() / WRITES_PER_SECOND));
        RangeAllocation allocation = before;
        List<Reply> replies = new ArrayList<>();
        for (Request.Grant request : requests) {
            long size = worthAWrite ? size(allocation, request, requests.size() - replies.size()) : 0;
            if (size > 0) {
                Range range = new Range(allocation.counter() + 1, allocation.counter() + size);
                allocation = allocation.advance(size);
                replies.add(new RangeGrant(ledgerUid, request.token(), range, settings.bufferDurationMs()));
            } else if (allocation.left() == 0) {
                replies.add(spent(request.resource(), settings));
            } else {
                replies.add(Reason.RateLimited.because(
                        "%s is at its limit of %d IDs a second. If this lasts, draw more slowly or raise spec.maxRate."
                                .formatted(request.resource(), settings.maxRate())));
            }
        }
        return new RangePlan(allocation, replies);
    }

    public static Refusal spent(ResourceKey resource, PoolSettings settings) {
        return Reason.PoolSpent.because("%s has handed out every ID up to %d. Raise spec.max, or move to a new pool."
                .formatted(resource, settings.max()));
    }

    private static long size(RangeAllocation allocation, Request.Grant request, int unserved) {
        PoolSettings settings = allocation.settings();
        long share = Math.min(allocation.credit() / SHARE_OF_CREDIT, allocation.left() / SHARE_OF_POOL);
        long buffer = Math.min(Math.max(request.wanted(), settings.stepMin()), share);
        long evenCredit = Math.min(allocation.credit(), Math.max(1, allocation.credit() / unserved));
        long asked = Math.min(Math.max(1, Math.max(request.needed(), buffer)), settings.stepMax());
        return Math.min(asked, Math.min(evenCredit, allocation.left()));
    }
}
