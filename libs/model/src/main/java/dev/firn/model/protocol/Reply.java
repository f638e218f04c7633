package dev.firn.model.protocol;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Period;

/** The operator's answer to a {@link Request}. */
public sealed interface Reply
        permits WorkerGrant,
                RangeGrant,
                Reply.Ordered,
                Reply.Dated,
                Reply.CheckedIn,
                Reply.Released,
                Reply.Found,
                Refusal {
    /** The holder has no workerId now, whether or not it had one. */
    record Released() implements Reply {}

    /**
     * Answers a {@link Request.OrderedGrant}.
     *
     * @param token of the holder that asked
     * @param outcome a range, the reason why there is none, or a check-in if none was due
     */
    record Ordered(String token, OrderingLeaseNotice lease, PublicForm form, Reply outcome) implements Reply {}

    /**
     * Answers any request to a dated pool.
     *
     * @param token of the holder that asked
     * @param operatorNowMs the operator's time, against which the holder checks its node's clock
     * @param oldestOpenKey no earlier period grants any more
     * @param key the period that the outcome is about
     * @param outcome a range, the reason why there is none, or a check-in
     */
    record Dated(
            String token,
            Period period,
            long operatorNowMs,
            long oldestOpenKey,
            long key,
            PublicForm form,
            Reply outcome)
            implements Reply {}

    record CheckedIn(LedgerNotice notice) implements Reply {}

    /**
     * The resource that a name means.
     *
     * @param floor as in a {@link LedgerNotice}: what the pod has below it may have been issued under this name by another resource
     */
    record Found(ResourceKey resource, long floor) implements Reply {
        public Found(ResourceKey resource) {
            this(resource, 0);
        }
    }
}
