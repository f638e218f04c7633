package dev.firn.model.protocol;

import dev.firn.model.ResourceKey;

/** The operator's answer to a {@link Request}. */
public sealed interface Reply permits WorkerGrant, RangeGrant, Reply.CheckedIn, Reply.Released, Reply.Found, Refusal {
    /** The holder has no workerId now, whether or not it had one. */
    record Released() implements Reply {}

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
