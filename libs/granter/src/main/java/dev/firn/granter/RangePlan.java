package dev.firn.granter;

import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.PoolSettings;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides which range each request of a batch gets. No range may be sent before the ledger has been written.
 *
 * @param after what the ledger must say before the replies are sent
 * @param replies one for each request, in order
 */
public record RangePlan(RangeAllocation after, List<Reply> replies) {
    /**
     * One pod's buffer takes at most a quarter of the credit and a 32nd of the IDs left, so that the first pod to ask
     * does not starve the rest.
     */
    private static final int SHARE_OF_CREDIT = 4;

    private static final int SHARE_OF_POOL = 32;

    /** A pool at its rate limit waits for this share of a second's credit, which bounds how often it is written. */
    private static final int WRITES_PER_SECOND = 10;

    /** What a plan may hand out, counted in this cluster's IDs. */
    private record Room(long credit, long left, long offered) {
        static Room in(RangeAllocation allocation, long lastOffered) {
            ClusterShare share = allocation.settings().common().cluster();
            long counter = allocation.counter();
            return new Room(
                    share.idsBetween(counter, counter + allocation.credit()),
                    share.idsBetween(counter, allocation.settings().max()),
                    share.idsBetween(counter, lastOffered));
        }
    }

    /** Plans the ranges, none of which goes above {@code lastOffered}. */
    static RangePlan of(
            String ledgerUid, RangeAllocation before, long lastOffered, PublicForm form, List<Request.Grant> requests) {
        PoolSettings settings = before.settings();
        ClusterShare share = settings.common().cluster();
        boolean worthAWrite =
                before.credit() >= Math.min(before.left(), Math.max(1, settings.maxRate() / WRITES_PER_SECOND));
        RangeAllocation allocation = before;
        List<Reply> replies = new ArrayList<>();
        for (Request.Grant request : requests) {
            Room room = Room.in(allocation, lastOffered);
            long size = worthAWrite ? size(settings, room, request, requests.size() - replies.size()) : 0;
            if (size > 0) {
                long first = share.firstAbove(allocation.counter());
                Range range = new Range(first, first + (size - 1) * share.count(), share.count());
                allocation = allocation.advanceTo(range.last());
                replies.add(new RangeGrant(
                        ledgerUid, request.token(), range, bufferDurationMs(settings), settings.randomGaps(), form));
            } else if (allocation.isSpent()) {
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

    /** A holder's ranges are void once it loses the ordering lease, so it keeps no more than it could use by then. */
    private static long bufferDurationMs(PoolSettings settings) {
        return settings.ordering() == Ordering.Global
                ? Math.min(settings.bufferDurationMs(), OrderingLeaseNotice.DURATION_MS)
                : settings.bufferDurationMs();
    }

    private static long size(PoolSettings settings, Room room, Request.Grant request, int unserved) {
        long share = Math.min(room.credit / SHARE_OF_CREDIT, room.left / SHARE_OF_POOL);
        long buffer = Math.min(Math.max(request.wanted(), settings.stepMin()), share);
        long evenCredit = Math.min(room.credit, Math.max(1, room.credit / unserved));
        long asked = Math.min(Math.max(1, Math.max(request.needed(), buffer)), settings.stepMax());
        return Math.min(Math.min(asked, room.offered), Math.min(evenCredit, room.left));
    }
}
